package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Body;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** OpenTelemetry's context, under its agent. Each operation has a span, as a request would. */
public class OpenTelemetrySubject extends PeerSubject {
  private static final ContextKey<Identity> KEY = ContextKey.named("operation");

  private final Tracer tracer = GlobalOpenTelemetry.getTracer("comparison");

  @Override
  void runAs(Identity identity, Body body) throws Exception {
    Span span = tracer.spanBuilder(identity.name()).setNoParent().startSpan();
    if (!span.isRecording()) {
      throw new IllegalStateException("The OpenTelemetry agent is not set up");
    }
    try (Scope unused = Context.root().with(span).with(KEY, identity).makeCurrent()) {
      body.run();
    } finally {
      span.end();
    }
  }

  @Override
  @Nullable Identity current() {
    return Context.current().get(KEY);
  }

  /** With tasks, functions and executors wrapped by hand too. */
  public static final class Wrapping extends OpenTelemetrySubject {
    @Override
    public ExecutorService wrap(ExecutorService executor) {
      return Context.taskWrapping(executor);
    }

    @Override
    public ScheduledExecutorService wrap(ScheduledExecutorService scheduler) {
      return Context.taskWrapping(scheduler);
    }

    @Override
    public Runnable wrap(Runnable task) {
      return Context.current().wrap(task);
    }

    @Override
    public <T, R> Function<T, R> wrapFunction(Function<T, R> function) {
      return Context.current().wrapFunction(function);
    }
  }
}
