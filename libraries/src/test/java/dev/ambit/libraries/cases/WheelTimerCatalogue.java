package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Netty's timer, given a factory of virtual threads. */
public final class WheelTimerCatalogue implements Catalogue {
  @Override
  public int minimumJdk() {
    return 21;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a timeout runs as its submitter, and the timer's thread holds nobody",
        stage -> {
          Supplier<Timer> timer =
              stage.lazy(
                  () -> {
                    Timer made =
                        new HashedWheelTimer(
                            Thread.ofVirtual().factory(), 5, TimeUnit.MILLISECONDS);
                    stage.atEnd(made::stop);
                    return made;
                  });
          return turn -> {
            Probe probe = turn.probe();
            timer.get().newTimeout(timeout -> probe.run(), 1, TimeUnit.MILLISECONDS);
          };
        });
  }
}
