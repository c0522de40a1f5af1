package dev.ambit.agent.generators;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Clue;
import dev.ambit.agent.weave.Rewriter;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Finds the classes that may have a generator's body, from their constant pool alone. The rewriter
 * itself is not loaded until there is one.
 */
public final class GeneratorWeaver implements Rewriter {
  private static final String EMITTER = "dev/ambit/coroutines/Emitter";
  private static final Clue TAKES_EMITTER = Clue.inDescriptor(EMITTER);

  /** Which loaders can see generators at all. Used only by the thread that installs the agent. */
  private final Map<ClassLoader, Boolean> seesGenerators = new WeakHashMap<>();

  public GeneratorWeaver() {}

  @Override
  public void rewrite(ClassFile file) {
    byte[] rewritten =
        file.loader != null && file.has(TAKES_EMITTER) ? BodyRewriter.rewrite(file.bytes()) : null;
    if (rewritten != null) {
      file.replace(rewritten);
    }
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    ClassLoader loader = type.getClassLoader();
    if (loader == null
        || loader == ClassLoader.getPlatformClassLoader()
        || type.isHidden()
        || type.isArray()
        || name.startsWith("dev/ambit/agent/")
        || !seesGenerators(loader)) {
      return false;
    }
    ClassFile file = ClassFile.read(loader, name);
    return file != null && file.has(TAKES_EMITTER);
  }

  private boolean seesGenerators(ClassLoader loader) {
    Boolean sees = seesGenerators.get(loader);
    if (sees == null) {
      sees = loader.getResource(EMITTER + ".class") != null;
      seesGenerators.put(loader, sees);
    }
    return sees;
  }
}
