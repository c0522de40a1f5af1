package dev.ambit.libraries.trial;

import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import java.util.function.Supplier;

/**
 * Scenarios in which operation A starts a library, which then serves everyone. Its callbacks may
 * run as the operation that caused them or in the root, and it must hold no operation.
 */
public final class FirstUse {
  /** Starts a library whose callback tells the witness, and has the stage stop it. */
  @FunctionalInterface
  public interface Library {
    Sender start(Stage stage, Witness witness) throws Exception;
  }

  /** Starts a server outside any operation, and returns its port. */
  @FunctionalInterface
  public interface Server {
    int start(Stage stage) throws Exception;
  }

  /** A {@link Library} that needs a server. */
  @FunctionalInterface
  public interface Client {
    Sender start(Stage stage, Witness witness, int port) throws Exception;
  }

  private FirstUse() {}

  /** See {@link Witness#oneByOne}. */
  public static Scenario oneByOne(Library library) {
    return stage -> {
      Witness witness = new Witness(stage);
      return witness.oneByOne(lazily(library, stage, witness));
    };
  }

  /** As {@link #oneByOne(Library)}, once a server has started. */
  public static Scenario oneByOne(Server server, Client client) {
    return stage -> oneByOne(connecting(client, server.start(stage))).setUp(stage);
  }

  /** See {@link Witness#queued}. */
  public static Scenario queued(Library library) {
    return stage -> {
      Witness witness = new Witness(stage);
      return witness.queued(lazily(library, stage, witness));
    };
  }

  /** As {@link #queued(Library)}, once a server has started. */
  public static Scenario queued(Server server, Client client) {
    return stage -> queued(connecting(client, server.start(stage))).setUp(stage);
  }

  /** Each turn and another operation send without waiting, for libraries that delay or batch. */
  public static Scenario together(Library library) {
    return stage -> {
      Witness witness = new Witness(stage);
      Sender sender = lazily(library, stage, witness);
      return turn -> {
        sender.send(witness.expect(turn));
        turn.asOther(other -> sender.send(witness.expect(other)));
      };
    };
  }

  private static Library connecting(Client client, int port) {
    return (stage, witness) -> client.start(stage, witness, port);
  }

  private static Sender lazily(Library library, Stage stage, Witness witness) {
    Supplier<Sender> started = stage.lazy(() -> library.start(stage, witness));
    return message -> started.get().send(message);
  }
}
