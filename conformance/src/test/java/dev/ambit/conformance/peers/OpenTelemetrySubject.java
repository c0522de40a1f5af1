package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Body;
import dev.ambit.testing.Jvm;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** OpenTelemetry's context, under its agent. Each operation has a span, as a request would. */
public class OpenTelemetrySubject extends PeerSubject {
  /** The option by which the agent follows every executor, and not only those that it knows. */
  public static final String ALL_EXECUTORS = "-Dotel.instrumentation.executors.include-all=true";

  private static final ContextKey<Identity> KEY = ContextKey.named("operation");

  private final Tracer tracer = GlobalOpenTelemetry.getTracer("comparison");

  /** Adds the agent to a JVM. It exports nothing, and does not ask a cloud where it runs. */
  public static Jvm underAgent(Jvm jvm, Path agent) {
    return jvm.options(
        "-javaagent:" + agent,
        "-Dotel.traces.exporter=none",
        "-Dotel.metrics.exporter=none",
        "-Dotel.logs.exporter=none",
        "-Dotel.resource.providers.aws.enabled=false",
        "-Dotel.resource.providers.azure.enabled=false",
        "-Dotel.resource.providers.gcp.enabled=false",
        "-Dotel.javaagent.logging=none");
  }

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
