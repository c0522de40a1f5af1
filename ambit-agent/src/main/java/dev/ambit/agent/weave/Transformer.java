package dev.ambit.agent.weave;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** Sends each class file through the rewriters, in order. */
public final class Transformer implements ClassFileTransformer {
  /** How the names of the engine's classes and of the helpers begin. */
  public static final String SHARED = "java/lang/Ambit";

  private static final ClassLoader AGENT_LOADER = Transformer.class.getClassLoader();

  private final Rewriter[] rewriters;

  public Transformer(Rewriter[] rewriters) {
    this.rewriters = rewriters.clone();
  }

  /** Returns whether a class that was loaded before the agent needs a change. */
  public boolean missed(Class<?> type) {
    String name = nameOf(type);
    for (Rewriter rewriter : rewriters) {
      if (!isOwn(type.getClassLoader(), name) && rewriter.wantsLoaded(type, name)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String givenName,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    // A loader may leave it to the class file to say the name.
    String name = givenName == null ? new ClassReader(classFile).getClassName() : givenName;
    if (isOwn(loader, name)) {
      return null;
    }
    byte[] result = null;
    for (Rewriter rewriter : rewriters) {
      try {
        byte[] changed =
            rewriter.rewrite(loader, name, loaded, result == null ? classFile : result);
        if (changed != null) {
          result = changed;
        }
      } catch (RuntimeException e) {
        warn("could not rewrite " + name + ": " + e);
      }
    }
    return result;
  }

  public static boolean isOwn(@Nullable ClassLoader loader, String name) {
    return loader == null ? name.startsWith(SHARED) : loader == AGENT_LOADER;
  }

  public static String nameOf(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  /**
   * Not through a logger: starting one from inside class loading can deadlock or misconfigure it.
   */
  public static void warn(String message) {
    System.err.println("WARNING: Ambit " + message);
  }
}
