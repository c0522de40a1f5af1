package dev.ambit.libraries.cases;

import com.typesafe.config.ConfigFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import java.util.function.Supplier;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;

/** Pekko's actors. A mailbox's task is submitted by one sender, and drains everyone's messages. */
public final class PekkoCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a system first made inside an operation",
        stage -> {
          Witness witness = new Witness(stage);
          Supplier<ActorRef> actor = stage.lazy(() -> actor(stage, witness));
          return witness.oneByOne(message -> actor.get().tell(message, ActorRef.noSender()));
        });
    scenarios.add(
        "tell, with several operations' messages in the mailbox",
        stage -> {
          Witness witness = new Witness(stage);
          ActorRef actor = actor(stage, witness);
          return witness.queued(message -> actor.tell(message, ActorRef.noSender()));
        });
  }

  private static ActorRef actor(Stage stage, Witness witness) {
    ActorSystem system =
        ActorSystem.create("cases", ConfigFactory.parseString("pekko.loglevel = WARNING"));
    stage.atEnd(system::terminate);
    return system.actorOf(Props.create(Receiver.class, () -> new Receiver(witness)));
  }

  private static final class Receiver extends AbstractActor {
    private final Witness witness;

    Receiver(Witness witness) {
      this.witness = witness;
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder().match(String.class, witness::see).build();
    }
  }
}
