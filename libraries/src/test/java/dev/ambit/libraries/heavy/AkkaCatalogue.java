package dev.ambit.libraries.heavy;

import akka.actor.AbstractActor;
import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Props;
import akka.actor.Scheduler;
import com.typesafe.config.ConfigFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.ActorScenarios;
import dev.ambit.libraries.ActorScenarios.Message;
import java.time.Duration;

/** Akka's actors. A mailbox's task is submitted by one sender, and drains everyone's messages. */
public final class AkkaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    ActorScenarios.addTo(scenarios, AkkaCatalogue::actor);
  }

  private static ActorScenarios.Actor actor(Stage stage) {
    ActorSystem system =
        ActorSystem.create("cases", ConfigFactory.parseString("akka.loglevel = WARNING"));
    stage.atEnd(system::terminate);
    return new Started(stage, system, system.actorOf(Props.create(Receiver.class, Receiver::new)));
  }

  private record Started(Stage stage, ActorSystem system, ActorRef ref)
      implements ActorScenarios.Actor {
    private static final Duration SOON = Duration.ofMillis(1);

    @Override
    public void tell(Message message) {
      ref.tell(message, ActorRef.noSender());
    }

    @Override
    public Runnable tellLater(Duration delay, Message message) {
      return system.scheduler().scheduleOnce(delay, ref, message, system.dispatcher(), ref)::cancel;
    }

    @Override
    public void runLater(Runnable task) {
      system.scheduler().scheduleOnce(SOON, task, system.dispatcher());
    }

    @Override
    public void repeat(Runnable task) {
      Scheduler timers = system.scheduler();
      Duration period = Duration.ofMillis(10);
      stage.atEnd(timers.scheduleAtFixedRate(SOON, period, task, system.dispatcher())::cancel);
      stage.atEnd(timers.scheduleWithFixedDelay(SOON, period, task, system.dispatcher())::cancel);
    }
  }

  private static final class Receiver extends AbstractActor {
    @Override
    public Receive createReceive() {
      return receiveBuilder().match(Message.class, Message::handle).build();
    }
  }
}
