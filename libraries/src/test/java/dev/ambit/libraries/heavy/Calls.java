package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Operations' calls to one client, which the first of them makes. */
final class Calls {
  private Calls() {}

  /** Each turn calls, then another operation does, then the turn again; nobody waits. */
  static Script overlapping(Stage stage, Callable<Script> client) {
    Supplier<Script> call = stage.lazy(client);
    return turn -> {
      call.get().play(turn);
      turn.asOther(call.get());
      call.get().play(turn);
    };
  }

  /** As {@link #overlapping}, for messages to a listener that serves everyone. */
  static Script toListener(Stage stage, Listening library) {
    Witness witness = new Witness(stage);
    Supplier<Witness.Sender> sender = stage.lazy(() -> library.start(witness));
    return witness.oneByOne(message -> sender.get().send(message));
  }

  /** Starts a library whose listener tells the witness. */
  @FunctionalInterface
  interface Listening {
    Witness.Sender start(Witness witness) throws Exception;
  }
}
