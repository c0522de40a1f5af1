package dev.ambit.libraries.cases;

import com.google.common.eventbus.AsyncEventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.util.concurrent.AbstractScheduledService;
import com.google.common.util.concurrent.Service;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Guava's event bus and scheduled services. */
public final class GuavaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("AsyncEventBus under concurrent posts", GuavaCatalogue::concurrentPosts);
    scenarios.add(
        "a CustomScheduler started inside an operation",
        stage -> {
          Witness witness = new Witness(stage);
          Supplier<Service> service =
              stage.lazy(
                  () -> {
                    Service started = new Ticker(witness).startAsync();
                    stage.atEnd(started::stopAsync);
                    return started;
                  });
          return witness.oneByOne(message -> service.get().awaitRunning(Waits.PATIENCE));
        });
  }

  /**
   * A post queues its event once for each subscriber, then drains the bus's queue. Here it stalls
   * over the first entry until another thread's post is done, which so drains the second.
   */
  private static Script concurrentPosts(Stage stage) {
    Witness witness = new Witness(stage);
    ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
    ExecutorService rival = stage.executor(Executors.newSingleThreadExecutor());
    AtomicReference<@Nullable Callable<?>> meanwhile = new AtomicReference<>();
    AsyncEventBus bus =
        new AsyncEventBus(
            task -> {
              Callable<?> post = meanwhile.getAndSet(null);
              if (post != null) {
                Waits.await(rival.submit(post));
              }
              pool.execute(task);
            });
    bus.register(new Listener(witness));
    bus.register(new Listener(witness));
    return turn -> {
      meanwhile.set(
          () -> {
            turn.asOther(other -> bus.post(witness.expect(other)));
            return null;
          });
      bus.post(witness.expect(turn));
      Waits.await(pool.submit(() -> {}));
    };
  }

  /** A subscriber, which the bus finds by reflection. */
  public static final class Listener {
    private final Witness witness;

    Listener(Witness witness) {
      this.witness = witness;
    }

    @Subscribe
    public void on(String message) {
      witness.see(message);
    }
  }

  private static final class Ticker extends AbstractScheduledService {
    private final Witness witness;

    Ticker(Witness witness) {
      this.witness = witness;
    }

    @Override
    protected void runOneIteration() {
      witness.seeLatest();
    }

    @Override
    protected Scheduler scheduler() {
      return new CustomScheduler() {
        @Override
        protected Schedule getNextSchedule() {
          return new Schedule(Duration.ofMillis(5));
        }
      };
    }
  }
}
