package dev.ambit.agent.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ConstantPool;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;

/**
 * Points Ambit's own classes, in whichever loader, at the engine in {@code java.base} in place of
 * the one in their jar. That is what makes two copies of the core share one current scope.
 */
public final class EngineLinker implements Rewriter {
  private static final String AMBIT = "dev/ambit/";

  private static final String OWN = AMBIT + "engine/";

  /** The engine's packages, which the copy does not have. */
  private static final String[] GROUPS = {"frames/", "variables/", "operations/", "support/", ""};

  public EngineLinker() {}

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return usesEngine(name);
  }

  private static boolean usesEngine(String name) {
    return name.startsWith(AMBIT)
        && !name.startsWith(OWN)
        && !name.startsWith("dev/ambit/agent/Premain");
  }

  @Override
  public void rewrite(ClassFile file) {
    if (!usesEngine(file.name)) {
      return;
    }
    String old = new String(file.bytes(), ISO_8859_1);
    StringBuilder out = new StringBuilder();
    int copied = 0;
    ConstantPool pool = file.pool();
    for (int index = 1; index < pool.size(); index++) {
      int start = pool.startOfText(index);
      String text = start == 0 ? "" : old.substring(start, start + pool.u2(start - 2));
      if (text.contains(OWN)) {
        out.append(old.substring(copied, start - 2));
        copied = start + text.length();
        for (String group : GROUPS) {
          text = text.replace(OWN + group, Transformer.SHARED);
        }
        out.append((char) (text.length() >> 8)).append((char) (text.length() & 0xff)).append(text);
      }
    }
    if (copied > 0) {
      file.replace(out.append(old.substring(copied)).toString().getBytes(ISO_8859_1));
    }
  }
}
