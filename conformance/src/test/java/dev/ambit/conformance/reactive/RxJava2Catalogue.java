package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Catalogue;
import io.reactivex.Flowable;
import io.reactivex.Scheduler;
import io.reactivex.Single;
import io.reactivex.processors.PublishProcessor;
import io.reactivex.schedulers.Schedulers;
import io.reactivex.subjects.PublishSubject;
import io.reactivex.subjects.SingleSubject;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** RxJava 2. It shares its table with RxJava 3, whose catalogue goes into more detail. */
public final class RxJava2Catalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a processor and a subject that another operation emits to",
        stage ->
            turn -> {
              PublishProcessor<Integer> processor = stage.keep(PublishProcessor.create());
              PublishSubject<Integer> subject = stage.keep(PublishSubject.create());
              stage.keep(processor.map(turn.callback()::pass).subscribe(turn.callback()::pass));
              stage.keep(subject.map(turn.callback()::pass).subscribe(turn.callback()::pass));
              turn.asOther(
                  other -> {
                    processor.onNext(1);
                    processor.onComplete();
                    subject.onNext(1);
                    subject.onComplete();
                  });
            });
    scenarios.add(
        "a shared source is not its first subscriber's",
        stage ->
            turn -> {
              List<UnaryOperator<Flowable<Integer>>> sharings =
                  List.of(Flowable::cache, Flowable::share, it -> it.replay().autoConnect());
              for (UnaryOperator<Flowable<Integer>> sharing : sharings) {
                SingleSubject<Integer> source = SingleSubject.create();
                Single<Integer> shared =
                    stage.keep(
                        sharing
                            .apply(source.toFlowable().map(turn.rootProbe()::pass))
                            .singleOrError());
                turn.asOther(first -> stage.keep(shared.subscribe(first.callback()::pass)));
                source.onSuccess(1);
              }
            });
    scenarios.add(
        "a worker that operations share",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Scheduler.Worker worker = Schedulers.from(pool).createWorker();
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> stage.keep(worker.schedule(other.wrap(other.heldProbe()))));
            stage.keep(worker.schedule(turn.wrap(turn.heldProbe())));
          };
        });
  }
}
