package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.multi.processors.BroadcastProcessor;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** SmallRye Mutiny. */
public final class MutinyCatalogue implements Catalogue {
  private static final Duration MOMENT = Duration.ofMillis(2);

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "runSubscriptionOn, emitOn and a delay",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            Runnable moves = turn.wrap(turn.probe(2));
            WrappedProbe probe = turn.callback();
            Uni<Integer> source = Uni.createFrom().item(() -> probe.pass(1));
            Uni<Integer> moved = source.runSubscriptionOn(pool).emitOn(pool).invoke(moves);
            subscribe(stage, moved.onItem().delayIt().by(MOMENT).invoke(moves));
          };
        });
    scenarios.add(
        "ticks",
        stage ->
            turn -> {
              Multi<Long> ticks = Multi.createFrom().ticks().every(MOMENT).onOverflow().drop();
              subscribe(
                  stage, ticks.invoke(turn.wrap(turn.probe(2))).select().first(2).collect().last());
            });
    scenarios.add(
        "an emitter that another operation completes",
        stage ->
            turn -> {
              AtomicReference<UniEmitter<? super Integer>> emitter = new AtomicReference<>();
              subscribe(
                  stage,
                  Uni.createFrom().<Integer>emitter(emitter::set).invoke(turn.wrap(turn.probe())));
              turn.asOther(other -> stage.keep(emitter.get()).complete(1));
            });
    scenarios.add(
        "a memoized item that two operations await",
        stage ->
            turn -> {
              AtomicReference<UniEmitter<? super Integer>> emitter = new AtomicReference<>();
              Uni<Integer> source = Uni.createFrom().<Integer>emitter(emitter::set);
              Uni<Integer> shared =
                  stage.keep(source.invoke(turn.wrap(turn.probe())).memoize().indefinitely());
              subscribe(stage, shared.invoke(turn.wrap(turn.probe())));
              turn.asOther(other -> subscribe(stage, shared.invoke(other.wrap(other.probe()))));
              turn.asOther(other -> emitter.get().complete(1));
            });
    scenarios.add(
        "a shared source is not its first subscriber's",
        stage ->
            turn -> {
              List<UnaryOperator<Uni<Integer>>> sharings =
                  List.of(
                      uni -> uni.memoize().indefinitely(),
                      uni -> uni.toMulti().cache().collect().last(),
                      uni -> uni.toMulti().broadcast().toAllSubscribers().collect().last(),
                      uni -> Multi.createBy().replaying().ofMulti(uni.toMulti()).collect().last());
              for (UnaryOperator<Uni<Integer>> sharing : sharings) {
                AtomicReference<UniEmitter<? super Integer>> emitter = new AtomicReference<>();
                Uni<Integer> source = Uni.createFrom().<Integer>emitter(emitter::set);
                Uni<Integer> shared = stage.keep(sharing.apply(source.invoke(turn.rootProbe())));
                turn.asOther(first -> subscribe(stage, shared.invoke(first.wrap(first.probe()))));
                emitter.get().complete(1);
              }
            });
    scenarios.add(
        "a processor that another operation emits to",
        stage -> {
          Supplier<BroadcastProcessor<Integer>> processor = stage.lazy(BroadcastProcessor::create);
          return turn -> {
            Cancellable subscription =
                stage.keep(
                    processor
                        .get()
                        .invoke(turn.wrap(turn.probe()))
                        .subscribe()
                        .with(turn.callback()::pass));
            turn.asOther(other -> processor.get().onNext(1));
            subscription.cancel();
          };
        });
  }

  private static void subscribe(Stage stage, Uni<?> chain) {
    stage.keep(
        chain.subscribe().with(item -> {}, failure -> stage.check(false, failure.toString())));
  }
}
