package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Table;

/** The standard streams, the system properties and the default uncaught-exception handler. */
final class IsolationHooks extends Table {
  IsolationHooks() {
    Action isolated = call(Isolation.class, "isInForce");
    Action ownProperties = call(Isolation.class, "properties", RECEIVER).into(RECEIVER);

    in("java/lang/System")
        .method("setOut")
        .insteadOfCall(".setOut0", call(Streams.class, "setOut", callArgument(0)))
        .method("setErr")
        .insteadOfCall(".setErr0", call(Streams.class, "setErr", callArgument(0)))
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

    in("java/lang/Thread")
        .method("getDefaultUncaughtExceptionHandler")
        .onReturn(call(Isolation.class, "handler", RESULT).into(RESULT))
        .method("setDefaultUncaughtExceptionHandler")
        .divert(isolated, call(Isolation.class, "setHandler", argument(0)));
  }
}
