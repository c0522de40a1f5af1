package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Catalogue;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.local.LocalIoHandler;

/** The event loop of Netty 4.2 that a thread of the user's drives. */
public final class NettyManualLoopCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "tasks that another operation runs",
        stage -> {
          ManualIoEventLoop loop =
              new ManualIoEventLoop(Thread.currentThread(), LocalIoHandler.newFactory());
          stage.afterAllTurns(() -> stage.asOther(other -> loop.runNow()));
          return turn -> loop.execute(turn.wrap(turn.heldProbe()));
        });
  }
}
