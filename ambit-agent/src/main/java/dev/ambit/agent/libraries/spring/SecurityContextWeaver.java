package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.ENTRY;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Clue;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Outline;
import dev.ambit.agent.weave.Rewriter;
import org.objectweb.asm.Opcodes;

/**
 * Does for an application's own {@code SecurityContext} what {@code security.rules} does for
 * Spring's. The method's signature is enough, since the starter ignores any other receiver.
 */
public final class SecurityContextWeaver implements Rewriter {
  private static final String DESCRIPTOR = "(Lorg/springframework/security/core/Authentication;)V";
  private static final String SETTER = "setAuthentication" + DESCRIPTOR;
  private static final int WITHOUT_RECEIVER_OR_CODE =
      Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE;

  private static final Clue TAKES_A_USER = Clue.anyOf(DESCRIPTOR);

  public SecurityContextWeaver() {}

  @Override
  public void rewrite(ClassFile file) {
    if (file.loader == null
        || !file.has(TAKES_A_USER)
        || file.name.startsWith("org/springframework/security/")) {
      return;
    }
    for (Outline.Member method : new Outline(file).methods) {
      if (method.signature().equals(SETTER) && (method.access() & WITHOUT_RECEIVER_OR_CODE) == 0) {
        Helpers.define("libraries/spring/");
        new ClassHooks(file.name)
            .method(SETTER)
            .on(ENTRY, call(SpringStarter.class, "report", THIS, argument(0)))
            .weaverOf(file)
            .weave();
      }
    }
  }
}
