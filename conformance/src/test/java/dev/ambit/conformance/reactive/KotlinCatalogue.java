package dev.ambit.conformance.reactive;

import static dev.ambit.conformance.reactive.Steps.DELAY;
import static dev.ambit.conformance.reactive.Steps.plain;
import static kotlinx.coroutines.CompletableDeferredKt.CompletableDeferred;

import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.conformance.reactive.Steps.Step;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import kotlin.Unit;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.SafeContinuation;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CompletableDeferred;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.ExecutorsKt;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.ThreadContextElement;
import kotlinx.coroutines.YieldKt;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import org.jspecify.annotations.Nullable;

/** Kotlin's coroutines, driven from Java. */
public final class KotlinCatalogue implements OlderVersions {
  private static final TaskLocal<String> TAG = new TaskLocal<>();

  @Override
  public void addTo(Scenarios scenarios) {
    OlderVersions.requireLoaded(Job.class);
    OlderVersions.requireLoaded(Unit.class);
    Map<String, Function<Stage, CoroutineDispatcher>> dispatchers = new TreeMap<>();
    dispatchers.put("Default", stage -> Dispatchers.getDefault());
    dispatchers.put("IO", stage -> Dispatchers.getIO());
    dispatchers.put("Unconfined", stage -> Dispatchers.getUnconfined());
    dispatchers.put(
        "an executor",
        stage -> ExecutorsKt.from(stage.executor(Executors.newSingleThreadExecutor())));
    dispatchers.forEach((name, dispatcher) -> addFor(scenarios, name, dispatcher));
    addOthers(scenarios);
    if (ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(option -> option.contains("ambit-agent"))) {
      addTaskValues(scenarios);
    }
  }

  private static void addFor(
      Scenarios scenarios, String name, Function<Stage, CoroutineDispatcher> factory) {
    scenarios.add(
        "delay, yield and withContext on " + name,
        stage -> {
          CoroutineDispatcher dispatcher = factory.apply(stage);
          return turn -> {
            Step probe = plain(turn.wrap(turn.probe(5)));
            Step elsewhere = within(Dispatchers.getIO(), probe);
            launch(stage, dispatcher, probe, DELAY, probe, YieldKt::yield, probe, elsewhere, probe);
          };
        });
    scenarios.add(
        "resumed by another operation on " + name,
        stage -> {
          CoroutineDispatcher dispatcher = factory.apply(stage);
          return turn -> {
            CompletableDeferred<Object> value = stage.keep(CompletableDeferred((Job) null));
            Steps body = Steps.of(value::await, plain(turn.wrap(turn.probe())));
            start(stage, dispatcher, CoroutineStart.UNDISPATCHED, body);
            turn.asOther(
                other -> {
                  value.complete(1);
                  other.probe().run();
                });
          };
        });
  }

  private static void addOthers(Scenarios scenarios) {
    scenarios.add(
        "queued behind another operation's coroutine",
        stage -> {
          CoroutineDispatcher one = oneAtATime(Dispatchers.getIO());
          return turn -> {
            turn.occupy(task -> launch(stage, one, plain(task)));
            launch(stage, one, plain(turn.wrap(turn.heldProbe())));
          };
        });
    scenarios.add(
        "a limited dispatcher holds nothing after shutdownNow of its pool",
        stage ->
            turn -> {
              ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
              CoroutineDispatcher one = oneAtATime(ExecutorsKt.from(pool));
              turn.occupy(pool);
              // The job is not kept: it is unfinished, and so has a right to its scope.
              BuildersKt.launch(GlobalScope.INSTANCE, one, CoroutineStart.DEFAULT, Steps.of());
              pool.shutdownNow();
            });
    scenarios.add(
        "an abandoned coroutine keeps nothing",
        stage ->
            turn -> {
              CompletableDeferred<Object> never = CompletableDeferred((Job) null);
              Steps body = Steps.of(DELAY, plain(turn.wrap(turn.probe())), never::await);
              BuildersKt.launch(
                  GlobalScope.INSTANCE, Dispatchers.getDefault(), CoroutineStart.DEFAULT, body);
            });
    scenarios.add(
        "a lazy coroutine that another operation starts",
        stage ->
            turn -> {
              Steps body = Steps.of(plain(turn.wrap(turn.probe())));
              Job job = start(stage, Dispatchers.getUnconfined(), CoroutineStart.LAZY, body);
              turn.asOther(other -> job.start());
            });
    scenarios.add(
        "suspendCoroutine, resumed by another operation",
        stage ->
            turn -> {
              CompletableFuture<Continuation<Object>> callback = new CompletableFuture<>();
              Step suspend =
                  self -> {
                    var safe = new SafeContinuation<>(IntrinsicsKt.intercepted(self));
                    callback.complete(stage.keep(safe));
                    return safe.getOrThrow();
                  };
              launch(stage, Dispatchers.getUnconfined(), suspend, plain(turn.wrap(turn.probe())));
              turn.asOther(other -> Waits.await(callback).resumeWith(1));
            });
    scenarios.add(
        "a flow whose collector suspends",
        stage ->
            turn -> {
              Runnable probe = turn.wrap(turn.probe(2));
              Flow<Integer> flow =
                  FlowKt.flow(
                      (collector, completion) ->
                          Steps.of(self -> collector.emit(1, self), plain(probe))
                              .invoke(GlobalScope.INSTANCE, completion));
              Step collect = self -> flow.collect((value, inner) -> DelayKt.delay(1, inner), self);
              launch(stage, Dispatchers.getDefault(), collect, plain(probe));
            });
    scenarios.add(
        "a completion handler, and a cancellation by another operation",
        stage ->
            turn -> {
              CompletableDeferred<Object> never = stage.keep(CompletableDeferred((Job) null));
              Job job = launch(stage, Dispatchers.getUnconfined(), never::await);
              WrappedProbe probe = turn.callback();
              stage.keep(job.invokeOnCompletion(cause -> probe.pass(Unit.INSTANCE)));
              turn.asOther(other -> job.cancel((CancellationException) null));
            });
  }

  /** These are about Ambit's own classes, so no peer plays them. */
  private static void addTaskValues(Scenarios scenarios) {
    scenarios.add(
        "task values that a coroutine writes survive suspension",
        stage ->
            turn -> {
              boolean scoped = !turn.isRoot();
              Step inner =
                  within(Dispatchers.getIO(), expect(stage, scoped, "third"), tag("inner"));
              launch(
                  stage,
                  Dispatchers.getDefault(),
                  tag("first"),
                  DELAY,
                  expect(stage, scoped, "first"),
                  tag("second"),
                  YieldKt::yield,
                  expect(stage, scoped, "second"),
                  tag("third"),
                  inner,
                  expect(stage, scoped, "third"),
                  tag(null),
                  plain(turn.wrap(turn.probe())));
            });
    scenarios.add(
        "nested contexts, whose restores come out of order",
        stage ->
            turn -> {
              boolean scoped = !turn.isRoot();
              CompletableDeferred<Object> value = CompletableDeferred((Job) null);
              Step nested =
                  within(new Tagged("inner"), value::await, expect(stage, scoped, "inner"));
              launch(
                  stage,
                  Dispatchers.getUnconfined().plus(new Tagged("outer")),
                  expect(stage, scoped, "outer"),
                  nested,
                  expect(stage, scoped, "outer"),
                  plain(turn.wrap(turn.probe())));
              stage.check(TAG.get() == null, "The launcher has the coroutine's value");
              turn.asOther(
                  other -> {
                    TAG.set("resumer");
                    value.complete(1);
                    stage.check("resumer".equals(TAG.get()), "The resumer has " + TAG.get());
                    TAG.remove();
                    other.probe().run();
                  });
            });
    scenarios.add(
        "a scope that a coroutine enters stays with it, and only with it",
        stage ->
            turn -> {
              CompletableDeferred<Object> value = CompletableDeferred((Job) null);
              AtomicReference<Scope.@Nullable Entry> entry = new AtomicReference<>();
              Scope inner = new Scope();
              Steps body =
                  Steps.of(
                      plain(() -> entry.set(inner.enter())),
                      value::await,
                      plain(() -> stage.check(Scope.getCurrent() == inner, "The entry was lost")),
                      plain(() -> entry.getAndSet(null).close()),
                      DELAY,
                      plain(turn.wrap(turn.probe())));
              start(stage, Dispatchers.getDefault(), CoroutineStart.UNDISPATCHED, body);
              turn.probe().run();
              value.complete(1);
            });
  }

  /** The one overload that every version has is hidden from compilers in the newer ones. */
  private static CoroutineDispatcher oneAtATime(CoroutineDispatcher dispatcher)
      throws ReflectiveOperationException {
    return (CoroutineDispatcher)
        CoroutineDispatcher.class.getMethod("limitedParallelism", int.class).invoke(dispatcher, 1);
  }

  private static Job launch(Stage stage, CoroutineContext context, Step... steps) {
    return start(stage, context, CoroutineStart.DEFAULT, Steps.of(steps));
  }

  /** Keeps the job, which must not keep the operation. */
  private static Job start(Stage stage, CoroutineContext context, CoroutineStart how, Steps body) {
    return stage.keep(BuildersKt.launch(GlobalScope.INSTANCE, context, how, body));
  }

  private static Step within(CoroutineContext context, Step... steps) {
    return self -> BuildersKt.withContext(context, Steps.of(steps), self);
  }

  private static Step tag(@Nullable String value) {
    return plain(() -> TAG.set(value));
  }

  private static Step expect(Stage stage, boolean scoped, String value) {
    return plain(
        () ->
            stage.check(
                !scoped || Objects.equals(TAG.get(), value), TAG.get() + " is not " + value));
  }

  /** A context element like {@code MDCContext}. */
  private static final class Tagged extends AbstractCoroutineContextElement
      implements ThreadContextElement<@Nullable String> {
    private static final CoroutineContext.Key<Tagged> KEY = new CoroutineContext.Key<>() {};

    private final String value;

    Tagged(String value) {
      super(KEY);
      this.value = value;
    }

    @Override
    public @Nullable String updateThreadContext(CoroutineContext context) {
      String old = TAG.get();
      TAG.set(value);
      return old;
    }

    @Override
    public void restoreThreadContext(CoroutineContext context, @Nullable String old) {
      TAG.set(old);
    }
  }
}
