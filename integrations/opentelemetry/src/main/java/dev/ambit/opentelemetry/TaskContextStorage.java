package dev.ambit.opentelemetry;

import dev.ambit.TaskLocal;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import org.jspecify.annotations.Nullable;

/**
 * OpenTelemetry's current context, in a task value.
 *
 * <p>A handle restores the earlier context only for the code that opened it: on that thread, in
 * that scope, while its own attachment is the current one. Anywhere else closing does nothing and
 * uses nothing up, so a callback cannot plant one operation's span in another, nor stop the opener
 * from closing. The earlier context is kept by the handle and not by the task value, so a task that
 * resubmits itself does not grow a chain.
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

  @Override
  public Scope attach(@Nullable Context context) {
    Attachment earlier = current.get();
    if (context == null || (earlier != null && earlier.context == context)) {
      return Scope.noop();
    }
    Attachment attachment = new Attachment(context);
    current.set(attachment);
    Thread opener = Thread.currentThread();
    dev.ambit.Scope scope = dev.ambit.Scope.getCurrent();
    return () -> {
      if (current.get() == attachment
          && Thread.currentThread() == opener
          && dev.ambit.Scope.getCurrent() == scope) {
        current.set(earlier);
      }
    };
  }

  @Override
  public @Nullable Context current() {
    Attachment attachment = current.get();
    return attachment == null ? null : attachment.context;
  }
}
