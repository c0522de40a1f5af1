package dev.ambit.agent.weave;

import dev.ambit.agent.generator.BodyRewriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the classes that may have a generator's body, from their constant pool alone. The rewriter
 * itself is not loaded until there is one.
 */
public final class GeneratorWeaver implements Rewriter {
  private static final String EMITTER = "dev/ambit/coroutines/Emitter";
  private static final byte[] PARAMETER = ConstantPool.text("L" + EMITTER + ";");

  /** Which loaders can see generators at all. Used only by the thread that installs the agent. */
  private final Map<ClassLoader, Boolean> seesGenerators = new WeakHashMap<>();

  public GeneratorWeaver() {}

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    return loader != null && mentionsEmitter(classFile) ? BodyRewriter.rewrite(classFile) : null;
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
    try (InputStream in = type.getResourceAsStream("/" + name + ".class")) {
      return in != null && mentionsEmitter(in.readAllBytes());
    } catch (IOException e) {
      return true;
    }
  }

  private boolean seesGenerators(ClassLoader loader) {
    Boolean sees = seesGenerators.get(loader);
    if (sees == null) {
      sees = loader.getResource(EMITTER + ".class") != null;
      seesGenerators.put(loader, sees);
    }
    return sees;
  }

  /** Whether any method descriptor in the class has the emitter's type in it. */
  private static boolean mentionsEmitter(byte[] classFile) {
    for (ConstantPool pool = new ConstantPool(classFile); pool.nextText(); ) {
      int last = pool.end - PARAMETER.length;
      if (pool.start < last && classFile[pool.start] == '(') {
        for (int at = pool.start + 1; at < last; at++) {
          if (pool.matches(at, PARAMETER)) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
