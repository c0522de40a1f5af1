package dev.ambit.agent.weave;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends each class file through the rewriters, in order. */
public final class Transformer implements ClassFileTransformer {
  /** How the names of the engine's classes and of the helpers begin. */
  public static final String SHARED = "java/lang/Ambit";

  /** How the name of a class ends that the agent makes at run time. */
  public static final String GENERATED = "$$Ambit";

  private static final ClassLoader AGENT_LOADER = Transformer.class.getClassLoader();
  private static final Set<String> WARNED = Collections.synchronizedSet(new HashSet<>());

  private final Rewriter[] rewriters;

  public Transformer(Rewriter... rewriters) {
    this.rewriters = rewriters.clone();
  }

  /** Returns whether a class that was loaded before the agent needs a change. */
  public boolean missed(Class<?> type) {
    String name = nameOf(type);
    boolean wanted = false;
    if (!isOwn(type.getClassLoader(), name)) {
      for (Rewriter rewriter : rewriters) {
        wanted |= rewriter.wantsLoaded(type, name);
      }
    }
    return wanted;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String givenName,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    // A loader may leave it to the class file to say the name.
    String name = givenName == null ? nameIn(new ConstantPool(bytes)) : givenName;
    if (isOwn(loader, name)) {
      return null;
    }
    ClassFile file = new ClassFile(loader, name, loaded, bytes);
    file.domain = domain;
    for (Rewriter rewriter : rewriters) {
      try {
        rewriter.rewrite(file);
      } catch (RuntimeException e) {
        warn("could not rewrite " + name + ": " + e);
      }
    }
    return file.bytes() == bytes ? null : file.bytes();
  }

  private static String nameIn(ConstantPool pool) {
    return pool.classAt(pool.end + 2);
  }

  public static boolean isOwn(@Nullable ClassLoader loader, String name) {
    return name.endsWith(GENERATED)
        || (loader == null ? name.startsWith(SHARED) : loader == AGENT_LOADER);
  }

  public static String nameOf(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  public static boolean startsWithAny(String name, String... prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Prints a message once. Not through a logger: starting one from inside class loading can
   * deadlock or misconfigure it.
   */
  public static void warn(String message) {
    if (WARNED.add(message)) {
      System.err.println("WARNING: Ambit " + message);
    }
  }
}
