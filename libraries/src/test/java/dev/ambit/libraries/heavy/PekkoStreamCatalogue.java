package dev.ambit.libraries.heavy;

import com.typesafe.config.ConfigFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.BoundedSourceQueue;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/** A stream is one actor, and any sender's message may move any sender's elements. */
public final class PekkoStreamCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a stream that operations share runs in the root",
        stage -> {
          BoundedSourceQueue<Probe> queue = stream(stage);
          return turn -> {
            queue.offer(turn.rootProbe());
            turn.asOther(other -> queue.offer(other.rootProbe()));
          };
        });
  }

  private static BoundedSourceQueue<Probe> stream(Stage stage) {
    ActorSystem system =
        ActorSystem.create("streams", ConfigFactory.parseString("pekko.loglevel = WARNING"));
    stage.atEnd(system::terminate);
    return Source.<Probe>queue(16).to(Sink.foreach(Probe::run)).run(system);
  }
}
