package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.Table;
import java.io.PrintStream;

/**
 * The classes of a stream that was {@code System.out} or {@code System.err} before the first
 * isolation, and that a logger may have kept. Test runners install subclasses of their own.
 */
final class KeptStreamHooks extends Table {
  KeptStreamHooks(Class<?> streamClass) {
    Action kept = call(KeptStreams.class, "isKept", THIS);
    for (Class<?> type = streamClass;
        type != null && PrintStream.class.isAssignableFrom(type);
        type = type.getSuperclass()) {
      ClassHooks hooks = in(type.getName().replace('.', '/'));
      // PrintStream's own print methods all end in a few private ones.
      boolean base = type == PrintStream.class;
      name(hooks, base, "write(Ljava/lang/String;)", "print(Ljava/lang/String;)")
          .divert(kept, call(KeptStreams.class, "print", THIS, argument(0)));
      name(hooks, base, "write([C)", "print([C)")
          .divert(kept, call(KeptStreams.class, "printChars", THIS, argument(0)));
      name(hooks, base, "writeln(Ljava/lang/String;)", "println(Ljava/lang/String;)")
          .divert(kept, call(KeptStreams.class, "println", THIS, argument(0)));
      name(hooks, base, "writeln([C)", "println([C)")
          .divert(kept, call(KeptStreams.class, "printlnChars", THIS, argument(0)));
      name(hooks, base, "newLine()", "println()")
          .divert(kept, call(KeptStreams.class, "println", THIS));
      name(hooks, base, "write(I)", "write(I)")
          .divert(kept, call(KeptStreams.class, "write", THIS, argument(0)));
      name(hooks, base, "write([BII)", "write([BII)")
          .divert(
              kept, call(KeptStreams.class, "write", THIS, argument(0), argument(1), argument(2)));
      name(hooks, base, "flush()", "flush()").divert(kept, call(KeptStreams.class, "flush", THIS));
      if (!base) {
        hooks
            .methodIfPresent("print(Ljava/lang/Object;)")
            .divert(kept, call(KeptStreams.class, "printObject", THIS, argument(0)))
            .methodIfPresent("println(Ljava/lang/Object;)")
            .divert(kept, call(KeptStreams.class, "printlnObject", THIS, argument(0)))
            .methodIfPresent("write([B)")
            .divert(kept, call(KeptStreams.class, "writeBytes", THIS, argument(0)));
      }
    }
  }

  private static ClassHooks name(ClassHooks hooks, boolean base, String inBase, String inSubclass) {
    return base ? hooks.method(inBase) : hooks.methodIfPresent(inSubclass);
  }
}
