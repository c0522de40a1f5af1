package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;

/** The standard streams, the system properties and the default uncaught-exception handler. */
final class IsolationHooks extends Table {
  IsolationHooks() {
    Action isolated = call(Isolation.class, "isInForce");
    Action ownProperties = call(Isolation.class, "properties", RECEIVER).into(RECEIVER);

    optional("System.out").otherwise("a stream that an isolated scope sets is set for all");
    in("java/lang/System")
        .method("setOut")
        .insteadOfCall(".setOut0", call(Streams.class, "setOut", callArgument(0)))
        .method("setErr")
        .insteadOfCall(".setErr0", call(Streams.class, "setErr", callArgument(0)));
    optional("system properties").otherwise("isolated scopes share them");
    in("java/lang/System")
        .method("getProperty")
        .beforeCall("Properties.getProperty", ownProperties)
        .method("setProperty")
        .beforeCall("Properties.setProperty", ownProperties)
        .method("clearProperty")
        .beforeCall("Properties.remove", ownProperties)
        .method("getProperties")
        .onReturn(call(Isolation.class, "properties", RESULT).into(RESULT))
        .method("setProperties")
        .divert(isolated, call(Isolation.class, "setProperties", argument(0)));

    optional("the default handler").otherwise("isolated scopes share it");
    in("java/lang/Thread")
        .method("getDefaultUncaughtExceptionHandler")
        .onReturn(call(Isolation.class, "handler", RESULT).into(RESULT))
        .method("setDefaultUncaughtExceptionHandler")
        .divert(isolated, call(Isolation.class, "setHandler", argument(0)));
  }

  /** Sends each record of {@code java.util.logging}'s console handler to its own scope's stream. */
  static final class ConsoleLog extends Table {
    ConsoleLog() {
      optional("java.util.logging").otherwise("a record may go to another isolated scope's stream");
      in("java/util/logging/StreamHandler")
          .method(JDK >= 21 && JDK < 24 ? "publish0" : "publish")
          .afterCall("Writer.write", call(KeptStreams.class, "logged", THIS, RECEIVER));
    }
  }
}
