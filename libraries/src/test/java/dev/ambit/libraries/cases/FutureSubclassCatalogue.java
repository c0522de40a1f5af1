package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Subclasses of {@code CompletableFuture} that override a stage, as clients' futures do. */
public final class FutureSubclassCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    add(scenarios, "decorates the function", Decorating::new);
    add(scenarios, "passes the stage to another future", Forwarding::new);
  }

  private static void add(
      Scenarios scenarios, String how, Supplier<CompletableFuture<String>> subclass) {
    scenarios.add(
        "an override that " + how,
        stage ->
            turn -> {
              CompletableFuture<String> future = stage.keep(subclass.get());
              Probe probe = turn.probe(2);
              stage.keep(future.thenApply(probe::pass).thenApply(probe::pass));
              turn.asOther(other -> future.complete("done"));
            });
  }

  private static final class Decorating<T> extends CompletableFuture<T> {
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new Decorating<>();
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
      return super.thenCompose(
          value -> CompletableFuture.<U>completedFuture(function.apply(value)));
    }
  }

  private static final class Forwarding<T> extends CompletableFuture<T> {
    private final CompletableFuture<T> inner = new CompletableFuture<>();

    @Override
    public boolean complete(T value) {
      return inner.complete(value) && super.complete(value);
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
      return inner.thenApply(function);
    }
  }
}
