package dev.ambit.libraries.trial.second;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import java.util.function.Supplier;
import org.greenrobot.eventbus.EventBus;
import org.greenrobot.eventbus.Subscribe;
import org.greenrobot.eventbus.ThreadMode;
import org.jgroups.JChannel;
import org.jgroups.Message;
import org.jgroups.Receiver;
import org.jgroups.protocols.SHARED_LOOPBACK;
import org.jgroups.protocols.SHARED_LOOPBACK_PING;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZThread;

/** greenrobot's EventBus, JeroMQ and JGroups. */
public final class MessagingCatalogue implements Catalogue {
  private static final String STOP = "stop";

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "greenrobot EventBus posts in the background",
        FirstUse.queued((stage, witness) -> bus(new InBackground(witness))));
    scenarios.add(
        "greenrobot EventBus posts asynchronously",
        FirstUse.queued((stage, witness) -> bus(new Asynchronously(witness))));
    scenarios.add(
        "JeroMQ feeds a forked thread",
        FirstUse.queued(
            (stage, witness) -> {
              ZMQ.Socket pipe =
                  ZThread.fork(
                      stage.closing(new ZContext()),
                      (arguments, context, inbox) -> {
                        for (String message = inbox.recvStr();
                            !message.equals(STOP);
                            message = inbox.recvStr()) {
                          witness.see(message);
                        }
                        inbox.send(STOP);
                      });
              stage.atEnd(
                  () -> {
                    pipe.send(STOP);
                    pipe.recvStr();
                  });
              return pipe::send;
            }));
    scenarios.add(
        "JeroMQ waits for another's message, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<Pipe> pipe = stage.lazy(() -> Pipe.open(stage.closing(new ZContext())));
              return turn -> {
                Pipe opened = pipe.get();
                turn.asOther(other -> opened.out().send("reply"));
                assertThat(opened.in().recvStr()).isEqualTo("reply");
              };
            }));
    scenarios.add("JGroups delivers to a receiver", FirstUse.queued(MessagingCatalogue::jgroups));
  }

  private static Sender bus(Object subscriber) {
    EventBus bus = EventBus.builder().build();
    bus.register(subscriber);
    return bus::post;
  }

  /** A subscriber whose events are delivered one at a time. */
  public record InBackground(Witness witness) {
    @Subscribe(threadMode = ThreadMode.BACKGROUND)
    public void on(String message) {
      witness.see(message);
    }
  }

  /** A subscriber whose events each get a task. */
  public record Asynchronously(Witness witness) {
    @Subscribe(threadMode = ThreadMode.ASYNC)
    public void on(String message) {
      witness.see(message);
    }
  }

  private record Pipe(ZMQ.Socket in, ZMQ.Socket out) {
    static Pipe open(ZContext context) {
      Pipe pipe =
          new Pipe(context.createSocket(SocketType.PULL), context.createSocket(SocketType.PUSH));
      pipe.in.setReceiveTimeOut((int) Waits.PATIENCE.toMillis());
      pipe.in.bind("tcp://" + Loopback.HOST + ":*");
      pipe.out.connect(pipe.in.getLastEndpoint());
      return pipe;
    }
  }

  /** Its transport opens no socket. */
  private static Sender jgroups(Stage stage, Witness witness) throws Exception {
    SHARED_LOOPBACK transport = new SHARED_LOOPBACK();
    transport.setBindAddress(Loopback.anyPort().getAddress());
    transport.disableDiagnostics();
    JChannel channel =
        stage.closing(
            new JChannel(
                transport,
                new SHARED_LOOPBACK_PING(),
                new NAKACK2(),
                new UNICAST3(),
                new STABLE(),
                new GMS().setJoinTimeout(50).printLocalAddress(false)));
    channel.setName("member");
    channel.setReceiver(
        new Receiver() {
          @Override
          public void receive(Message message) {
            witness.see(message.getObject());
          }
        });
    channel.connect("trial");
    return message -> channel.send(null, message);
  }
}
