package dev.ambit.opentelemetry;

import dev.ambit.TaskLocal;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import org.jspecify.annotations.Nullable;

/**
 * OpenTelemetry's current context, in a task value.
 *
 * <p>A handle follows the rule of the SDK's own storage: closing it restores the earlier context if
 * its own is current, once. It does so on any thread, since a coroutine takes its task values from
 * thread to thread. Two things differ, because task values are copied. In another scope closing
 * does nothing, so a callback cannot plant one operation's span in another. And each task that has
 * a copy of the attachment can close its copy, so a callback cannot stop the opener from closing.
 *
 * <p>The earlier context is kept by the handle and not by the task value, so a task that resubmits
 * itself does not grow a chain.
 */
final class TaskContextStorage implements ContextStorage {
  private final TaskLocal<Attachment> current = new TaskLocal<>();

  /** One call of {@link #attach}; compared by identity, as a context can be attached many times. */
  private static final class Attachment {
    final Context context;

    Attachment(Context context) {
      this.context = context;
    }
  }

  private final class Handle implements Scope {
    private final dev.ambit.Scope scope = dev.ambit.Scope.getCurrent();
    private final Attachment own;
    private final @Nullable Attachment earlier;

    // Not volatile, as in the SDK: a close that matters to another thread is handed off to it.
    private boolean closed;

    /** Whether it was closed over a later attachment of its context, which may yet uncover it. */
    private boolean closedEarly;

    Handle(Attachment own, @Nullable Attachment earlier) {
      this.own = own;
      this.earlier = earlier;
    }

    @Override
    public void close() {
      Attachment now = current.get();
      if (now == null || now.context != own.context || dev.ambit.Scope.getCurrent() != scope) {
        return;
      }
      if (now == own ? closedEarly : closed) {
        return;
      }
      closedEarly = now != own;
      closed = true;
      current.set(earlier);
    }
  }

  @Override
  public Scope attach(@Nullable Context context) {
    Attachment earlier = current.get();
    if (context == null || (earlier != null && earlier.context == context)) {
      return Scope.noop();
    }
    Attachment attachment = new Attachment(context);
    current.set(attachment);
    return new Handle(attachment, earlier);
  }

  @Override
  public @Nullable Context current() {
    Attachment attachment = current.get();
    return attachment == null ? null : attachment.context;
  }
}
