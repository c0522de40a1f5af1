package dev.ambit.opentelemetry;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The SDK alone, under Ambit's agent. */
@SuppressWarnings("MustBeClosedChecker") // Some cases misuse a handle on purpose.
class ParentSpanCases {
  private static final Tracer tracer =
      SdkTracerProvider.builder()
          .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
          .build()
          .get("test");
  private static final ExecutorService pool = Executors.newSingleThreadExecutor();
  private static final ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);

  /** Starts a span, and returns the parent that the SDK gave it. */
  private static SpanContext parentOfANewSpan() {
    Span child = tracer.spanBuilder("child").startSpan();
    child.end();
    return ((ReadableSpan) child).getParentSpanContext();
  }

  /** Runs code in a new scope with a new span current, and returns that span. */
  private static SpanContext inRequest(Runnable body) {
    Span span = tracer.spanBuilder("request").startSpan();
    new Scope()
        .run(
            () -> {
              try (var unused = span.makeCurrent()) {
                body.run();
              }
            });
    return span.getSpanContext();
  }

  @TestFactory
  Stream<DynamicTest> eachRequestIsTheParentAcrossAHandOff() {
    Map<String, Executor> handOffs =
        Map.of(
            "pool",
            pool,
            "thread",
            task -> new Thread(task).start(),
            "fork/join",
            ForkJoinPool.commonPool(),
            "timer",
            ParentSpanCases::onTimer,
            "delayed executor",
            CompletableFuture.delayedExecutor(1, MILLISECONDS));
    return handOffs.entrySet().stream()
        .map(each -> DynamicTest.dynamicTest(each.getKey(), () -> check(each.getValue())));
  }

  private static void onTimer(Runnable task) {
    var unused = timer.schedule(task, 1, MILLISECONDS);
  }

  private static void check(Executor handOff) throws Exception {
    for (int request = 0; request < 2; request++) {
      CompletableFuture<SpanContext> parent = new CompletableFuture<>();
      SpanContext span =
          inRequest(() -> handOff.execute(() -> parent.complete(parentOfANewSpan())));
      assertThat(parent.get(60, SECONDS)).isEqualTo(span);
    }
    CompletableFuture<SpanContext> fromRoot = new CompletableFuture<>();
    handOff.execute(() -> fromRoot.complete(parentOfANewSpan()));
    assertThat(fromRoot.get(60, SECONDS)).isEqualTo(SpanContext.getInvalid());
  }

  @Test
  void aStageBelongsToTheRequestThatAddedItWhoeverCompletesIt() {
    CompletableFuture<String> shared = new CompletableFuture<>();
    CompletableFuture<SpanContext> parent = new CompletableFuture<>();
    SpanContext adder =
        inRequest(
            () ->
                assertThat(shared.thenRun(() -> parent.complete(parentOfANewSpan()))).isNotDone());

    inRequest(() -> shared.complete("token"));

    assertThat(parent).isCompletedWithValue(adder);
  }

  @Test
  void everyElementOfAParallelStreamHasTheCallersSpan() {
    inRequest(
        () -> {
          Set<SpanContext> parents =
              IntStream.range(0, 5_000)
                  .parallel()
                  .mapToObj(element -> parentOfANewSpan())
                  .collect(Collectors.toSet());
          assertThat(parents).containsExactly(Span.current().getSpanContext());
        });
  }

  @Test
  void aHandleClosedInAnotherTaskOrScopeIsStillTheOpeners() {
    inRequest(
        () -> {
          Span outer = Span.current();
          Span inner = tracer.spanBuilder("inner").startSpan();
          io.opentelemetry.context.Scope handle = inner.makeCurrent();
          Runnable closeAndCheck =
              () -> {
                Span before = Span.current();
                handle.close();
                assertThat(Span.current()).isSameAs(before);
              };

          assertThat(
                  CompletableFuture.runAsync(handle::close, pool)
                      .thenApplyAsync(closed -> Span.current(), pool)
                      .join())
              .isSameAs(inner);
          List.of(new Scope(), Scope.getRootScope()).forEach(other -> other.run(closeAndCheck));
          inRequest(closeAndCheck);

          assertThat(Span.current()).isSameAs(inner);
          handle.close();
          assertThat(Span.current()).isSameAs(outer);
        });
  }

  @Test
  void codeThatMovesToAnotherThreadClosesItsHandleThere() {
    inRequest(
        () -> {
          Span inner = tracer.spanBuilder("inner").startSpan();
          List<io.opentelemetry.context.Scope> handle = new ArrayList<>();
          Stream<Runnable> parts =
              Stream.of(() -> handle.add(inner.makeCurrent()), () -> handle.get(0).close());
          Iterator<Span> steps =
              Scope.getCurrent()
                  .bind(parts.peek(Runnable::run).map(ran -> Span.current()).iterator());

          assertThat(steps.next()).isSameAs(inner);
          assertThat(CompletableFuture.supplyAsync(steps::next, pool).join())
              .isSameAs(Span.current());
        });
  }

  @Test
  void aHandleClosedTwiceOrOutOfOrderDoesNothing() {
    Span first = tracer.spanBuilder("first").startSpan();
    Span second = tracer.spanBuilder("second").startSpan();
    io.opentelemetry.context.Scope outer = first.makeCurrent();
    io.opentelemetry.context.Scope inner = second.makeCurrent();

    outer.close();
    assertThat(Span.current()).isSameAs(second);
    inner.close();
    inner.close();
    assertThat(Span.current()).isSameAs(first);
    outer.close();
    assertThat(Span.current()).isSameAs(Span.getInvalid());
  }

  @Test
  void aSpanLeftOpenByATaskDoesNotStayOnTheWorker() {
    Runnable leak =
        () -> assertThat(tracer.spanBuilder("leak").startSpan().makeCurrent()).isNotNull();
    inRequest(() -> CompletableFuture.runAsync(leak, pool).join());

    assertThat(CompletableFuture.supplyAsync(Span::current, pool).join())
        .isSameAs(Span.getInvalid());
  }
}
