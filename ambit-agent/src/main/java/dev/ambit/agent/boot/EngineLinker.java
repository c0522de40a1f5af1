package dev.ambit.agent.boot;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ConstantPool;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.io.ByteArrayOutputStream;

/**
 * Points Ambit's own classes, in whichever loader, at the engine in {@code java.base} in place of
 * the one in their jar. That is what makes two copies of the core share one current scope.
 */
public final class EngineLinker implements Rewriter {
  private static final String SHARED = Transformer.SHARED;
  private static final String AMBIT = "dev/ambit/";

  private static final String OWN = AMBIT + "engine/";

  private static final byte[] OWN_TEXT = ConstantPool.text(OWN);
  private static final byte[] SHARED_TEXT = ConstantPool.text(SHARED);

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
    byte[] classFile = file.bytes();
    ByteArrayOutputStream out = new ByteArrayOutputStream(classFile.length);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    int copied = 0;
    ConstantPool pool = file.pool();
    for (int index = 1; index < pool.size(); index++) {
      int start = pool.startOfText(index);
      int end = start == 0 ? 0 : start + pool.u2(start - 2);
      int from = start;
      for (int at = start; at + OWN_TEXT.length <= end; at++) {
        if (classFile[at] == OWN_TEXT[0] && pool.matches(at, OWN_TEXT)) {
          text.write(classFile, from, at - from);
          text.writeBytes(SHARED_TEXT);
          from = pastGroup(classFile, at + OWN_TEXT.length, end);
        }
      }
      if (from != start) {
        text.write(classFile, from, end - from);
        out.write(classFile, copied, start - 2 - copied);
        out.write(text.size() >> 8);
        out.write(text.size());
        out.writeBytes(text.toByteArray());
        text.reset();
        copied = end;
      }
    }
    if (copied > 0) {
      out.write(classFile, copied, classFile.length - copied);
      file.replace(out.toByteArray());
    }
  }

  /** The copy has no packages for the engine's groups, so a name such as "frames/" is left out. */
  private static int pastGroup(byte[] classFile, int start, int end) {
    int at = start;
    while (at < end && classFile[at] >= 'a' && classFile[at] <= 'z') {
      at++;
    }
    return at < end && classFile[at] == '/' ? at + 1 : start;
  }
}
