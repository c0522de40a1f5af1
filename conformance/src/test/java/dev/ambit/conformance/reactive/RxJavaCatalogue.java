package dev.ambit.conformance.reactive;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.reactive.TrampolineScenarios.Trampoline;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.observers.DisposableObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subjects.BehaviorSubject;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.ReplaySubject;
import io.reactivex.rxjava3.subjects.SingleSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** RxJava 3's schedulers, subjects and shared sources. */
public final class RxJavaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    addSchedulers(scenarios);
    addWorkers(scenarios);
    addSubjects(scenarios);
    addSharedSources(scenarios);
  }

  private static void addSchedulers(Scenarios scenarios) {
    Map<String, Supplier<Scheduler>> schedulers = new TreeMap<>();
    schedulers.put("computation", Schedulers::computation);
    schedulers.put("io", Schedulers::io);
    schedulers.put("newThread", Schedulers::newThread);
    schedulers.put("single", Schedulers::single);
    schedulers.forEach(
        (name, scheduler) ->
            scenarios.add(
                "subscribeOn and observeOn " + name,
                stage ->
                    turn ->
                        subscribe(
                            stage,
                            Observable.fromRunnable(turn.wrap(turn.probe()))
                                .subscribeOn(scheduler.get())
                                .observeOn(scheduler.get())
                                .doOnComplete(turn.callback()::run))));
    scenarios.add(
        "delay",
        stage ->
            turn ->
                subscribe(
                    stage, Observable.just(1).delay(2, MILLISECONDS).map(turn.callback()::pass)));
    scenarios.add(
        "interval",
        stage ->
            turn ->
                subscribe(
                    stage,
                    Observable.interval(2, MILLISECONDS).map(turn.callback(2)::pass).take(2)));
    scenarios.add(
        "from an executor",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Scheduler scheduler = Schedulers.from(pool);
          return turn -> {
            turn.occupy(pool);
            subscribe(
                stage,
                Flowable.range(1, 2)
                    .observeOn(scheduler)
                    .map(turn.heldCallback()::pass)
                    .toObservable());
            subscribe(
                stage,
                Completable.fromRunnable(turn.wrap(turn.heldProbe()))
                    .subscribeOn(scheduler)
                    .toObservable());
          };
        });
    scenarios.add(
        "periodic tasks run in the root",
        stage ->
            turn -> {
              for (Scheduler scheduler :
                  new Scheduler[] {Schedulers.computation(), Schedulers.io()}) {
                for (int period : new int[] {1, 0}) {
                  Probe probe = turn.rootProbe(2);
                  Disposable task =
                      scheduler.schedulePeriodicallyDirect(probe, 1, period, MILLISECONDS);
                  try {
                    probe.await();
                  } finally {
                    task.dispose();
                  }
                }
              }
            });
  }

  private static void addWorkers(Scenarios scenarios) {
    for (boolean fair : new boolean[] {false, true}) {
      TrampolineScenarios.addTo(
          scenarios,
          "an executor's " + (fair ? "fair, interruptible " : "") + "worker",
          pool -> {
            Scheduler.Worker worker = Schedulers.from(pool, fair, fair).createWorker();
            return new Trampoline(
                task -> unreported(() -> worker.schedule(task))::dispose, worker::dispose);
          });
    }
    scenarios.add(
        "a worker keeps nothing after a task has thrown, which stops it for good",
        stage -> {
          Queue<Runnable> drains = new ConcurrentLinkedQueue<>();
          Scheduler.Worker worker = Schedulers.from(drains::add).createWorker();
          stage.keep(
              worker.schedule(
                  () -> {
                    throw new IllegalStateException();
                  }));
          stage.afterAllTurns(
              () ->
                  unreported(
                      () -> assertThatIllegalStateException().isThrownBy(drains.remove()::run)));
          return turn -> stage.keep(worker.schedule(() -> {}));
        });
    scenarios.add(
        "a trampoline that another operation is draining",
        stage -> {
          Scheduler.Worker worker = Schedulers.trampoline().createWorker();
          return turn -> {
            Runnable joining =
                () -> {
                  try {
                    turn.asOther(other -> stage.keep(worker.schedule(other.wrap(other.probe()))));
                  } catch (Exception e) {
                    throw new AssertionError(e);
                  }
                };
            stage.keep(worker.schedule(joining));
            stage.keep(worker.schedule(turn.wrap(turn.probe())));
          };
        });
  }

  /** Keeps RxJava from printing a failure that the scenario provokes. */
  private static <T> T unreported(Supplier<T> body) {
    RxJavaPlugins.setErrorHandler(failure -> {});
    try {
      return body.get();
    } finally {
      RxJavaPlugins.setErrorHandler(null);
    }
  }

  private static void addSubjects(Scenarios scenarios) {
    Map<String, Supplier<Subject<Integer>>> subjects = new TreeMap<>();
    subjects.put("BehaviorSubject", BehaviorSubject::create);
    subjects.put("PublishSubject", PublishSubject::create);
    subjects.put("ReplaySubject", ReplaySubject::create);
    subjects.put("serialized subject", () -> PublishSubject.<Integer>create().toSerialized());
    subjects.forEach(
        (kind, factory) ->
            scenarios.add(
                "a " + kind + " that another operation emits to",
                stage -> {
                  Supplier<Subject<Integer>> subject = stage.lazy(factory::get);
                  return turn -> {
                    Disposable subscription =
                        stage.keep(subject.get().subscribe(turn.callback()::pass));
                    turn.asOther(
                        other -> {
                          subject.get().onNext(1);
                          other.probe().run();
                        });
                    subscription.dispose();
                  };
                }));
    scenarios.add(
        "an observer of the application's own, with a subscribe method of its own",
        stage -> {
          PublishSubject<Integer> subject = PublishSubject.create();
          return turn -> {
            FirstOnly observer = stage.keep(new FirstOnly(turn.wrap(turn.probe())));
            observer.subscribe(subject);
            turn.asOther(other -> subject.onNext(1));
          };
        });
    scenarios.add(
        "a processor that another operation emits to",
        stage -> {
          Supplier<PublishProcessor<Integer>> processor = stage.lazy(PublishProcessor::create);
          return turn -> {
            subscribe(stage, processor.get().map(turn.callback()::pass).take(1).toObservable());
            turn.asOther(other -> processor.get().onNext(1));
          };
        });
  }

  private static void addSharedSources(Scenarios scenarios) {
    Map<String, UnaryOperator<Single<Integer>>> sharings = new TreeMap<>();
    sharings.put("Single.cache", Single::cache);
    sharings.put("Maybe.cache", single -> single.toMaybe().cache().toSingle());
    sharings.put("Completable.cache", it -> it.ignoreElement().cache().toSingleDefault(1));
    sharings.put("Observable.cache", single -> single.toObservable().cache().singleOrError());
    sharings.put("Observable.share", single -> single.toObservable().share().singleOrError());
    sharings.put(
        "Observable.replay", it -> it.toObservable().replay().autoConnect().singleOrError());
    sharings.put("Flowable.cache", single -> single.toFlowable().cache().singleOrError());
    sharings.put("Flowable.share", single -> single.toFlowable().share().singleOrError());
    sharings.put("Flowable.replay", it -> it.toFlowable().replay().autoConnect().singleOrError());
    scenarios.add(
        "a cached source, made by one operation and awaited by two",
        stage ->
            turn -> {
              for (UnaryOperator<Single<Integer>> sharing : sharings.values()) {
                SingleSubject<Integer> source = SingleSubject.create();
                Single<Integer> shared =
                    stage.keep(sharing.apply(source.map(turn.callback()::pass)));
                stage.keep(shared.subscribe(turn.callback()::pass));
                turn.asOther(other -> stage.keep(shared.subscribe(other.callback()::pass)));
                turn.asOther(other -> source.onSuccess(1));
              }
            });
    scenarios.add(
        "a shared source is not its first subscriber's",
        stage ->
            turn -> {
              for (UnaryOperator<Single<Integer>> sharing : sharings.values()) {
                SingleSubject<Integer> source = SingleSubject.create();
                Single<Integer> shared =
                    stage.keep(sharing.apply(source.map(turn.rootProbe()::pass)));
                turn.asOther(first -> stage.keep(shared.subscribe(first.callback()::pass)));
                source.onSuccess(1);
              }
            });
  }

  /** Subscribes, and keeps the handle, which must not keep the operation. */
  private static void subscribe(Stage stage, Observable<?> chain) {
    stage.keep(chain.subscribe(value -> {}, failure -> stage.check(false, failure.toString())));
  }

  private static final class FirstOnly extends DisposableObserver<Integer> {
    private final Runnable probe;

    FirstOnly(Runnable probe) {
      this.probe = probe;
    }

    /** Looks like a publisher's method, but its argument is no subscriber. */
    void subscribe(Observable<Integer> source) {
      source.subscribe(this);
    }

    @Override
    public void onNext(Integer value) {
      probe.run();
      dispose();
    }

    @Override
    public void onError(Throwable failure) {
      throw new AssertionError(failure);
    }

    @Override
    public void onComplete() {}
  }
}
