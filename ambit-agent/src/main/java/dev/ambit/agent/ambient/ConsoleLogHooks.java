package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.weave.Table;

/** Sends each record of {@code java.util.logging}'s console handler to its own scope's stream. */
final class ConsoleLogHooks extends Table {
  ConsoleLogHooks() {
    in("java/util/logging/StreamHandler")
        .method(JDK >= 21 && JDK < 24 ? "publish0" : "publish")
        .afterCall("Writer.write", call(KeptStreams.class, "logged", THIS, RECEIVER));
  }
}
