package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Transformer;
import java.io.PrintStream;

/**
 * A class of a stream that was {@code System.out} or {@code System.err} before the first isolation,
 * and that a logger may have kept. Test runners install subclasses of their own. Or the class of a
 * scope's replacement, which its code may write to directly.
 */
final class KeptStreamHooks extends Table {
  private static final String TEXT = "(Ljava/lang/String;)";
  private static final String OBJECT = "(Ljava/lang/Object;)";

  private final ClassHooks hooks;

  KeptStreamHooks(Class<?> type) {
    optional(type.getName()).otherwise("what loggers write to it is not isolated");
    hooks = in(Transformer.nameOf(type));
    // PrintStream's own print methods all end in a few private ones.
    boolean base = type == PrintStream.class;
    String ifPresent = base ? "" : "?";
    divert((base ? "write" : "?print") + TEXT, "print", THIS, argument(0));
    divert(base ? "write([C)" : "?print([C)", "printChars", THIS, argument(0));
    divert((base ? "writeln" : "?println") + TEXT, "println", THIS, argument(0));
    divert(base ? "writeln([C)" : "?println([C)", "printlnChars", THIS, argument(0));
    divert(base ? "newLine()" : "?println()", "println", THIS);
    divert(ifPresent + "write(I)", "write", THIS, argument(0));
    divert(ifPresent + "write([BII)", "write", THIS, argument(0), argument(1), argument(2));
    divert(ifPresent + "flush()", "flush", THIS);
    if (!base) {
      divert("?print" + OBJECT, "printObject", THIS, argument(0));
      divert("?println" + OBJECT, "printlnObject", THIS, argument(0));
      divert("?write([B)", "writeBytes", THIS, argument(0));
      noteDirectCalls("?" + Hook.EVERY_METHOD);
    } else {
      noteDirectCalls("write", "writeln", "newLine", "flush");
    }
  }

  private void noteDirectCalls(String... methods) {
    Action begin = call(Streams.class, "beginDirectCall", THIS);
    hooks.around(begin, call(Streams.class, "endDirectCall", SAVED), methods);
  }

  private void divert(String method, String helper, Operand... operands) {
    Action isKept = call(KeptStreams.class, "isKept", THIS);
    hooks.method(method).divert(isKept, call(KeptStreams.class, helper, operands));
  }
}
