package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Transformer;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Type;

/**
 * {@code PrintStream}, or a subclass that is a {@linkplain KeptStreams kept stream}'s or a scope's
 * replacement's. A call on a {@link StreamHandle}, or on a kept stream, becomes the same call on
 * the stream that it stands for, and takes no lock. So that stream keeps its own encoding and
 * atomicity, a mock sees the call that was made, and a stream that blocks holds up only its scope.
 */
final class StreamHooks extends Table {
  StreamHooks(Class<?> type) {
    Action end = call(Streams.class, "endCall", SAVED);
    // PrintStream's own methods all end in these.
    String[] writing =
        type == PrintStream.class
            ? new String[] {"write", "writeln", "newLine", "flush"}
            : new String[] {"?" + Hook.EVERY_METHOD};
    optional(type.getName()).otherwise("what a replacement passes on may reach it twice");
    in(Transformer.nameOf(type)).around(call(Streams.class, "beginDirectCall", THIS), end, writing);

    optional(type.getName()).otherwise("what is written to it is not isolated");
    ClassHooks stream = in(Transformer.nameOf(type));
    for (Method method : PrintStream.class.getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers()) && !method.getName().equals("close")) {
        String signature = "?" + method.getName() + Type.getMethodDescriptor(method);
        stream
            .around(call(Streams.class, "beginCall", THIS), end, signature)
            .forward(call(Streams.class, "target", SAVED));
        if (method.getReturnType() == PrintStream.class) {
          stream.onReturn(call(Streams.class, "result", SAVED, THIS, RESULT).into(RESULT));
        }
      }
    }
  }
}
