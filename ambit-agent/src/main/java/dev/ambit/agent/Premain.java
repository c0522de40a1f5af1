package dev.ambit.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point, and the only part of it that the application's loader defines. The rest
 * runs in a private loader, so that the access to the JDK's internals that it needs reaches no one
 * else.
 */
public final class Premain {
  /** Set by the first copy of the agent; a second one on the command line finds this same class. */
  private static @Nullable Class<?> startup;

  private Premain() {}

  /** Installs the agent, or stops the JVM with the reason. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    File audit = options == null || options.isBlank() ? null : auditFile(options.strip());
    try {
      if (startup == null) {
        startup = load(instrumentation);
      }
      startup
          .getMethod("run", File.class, Instrumentation.class)
          .invoke(null, audit, instrumentation);
    } catch (Exception | LinkageError e) {
      stop(explain(e));
    }
  }

  /** Returns the file that the option names, once it is known to be writable. */
  private static File auditFile(String option) {
    String[] parts = option.split(":", 2);
    if (parts.length < 2 || !parts[0].strip().equalsIgnoreCase("audit") || parts[1].isBlank()) {
      stop("it takes no options but audit:FILE. Correct or remove what follows the jar's name");
    }
    File file = new File(parts[1].strip()).getAbsoluteFile();
    try {
      new File(file.getParent() == null ? "." : file.getParent()).mkdirs();
      new FileOutputStream(file, /* append= */ true).close();
    } catch (IOException e) {
      stop("it cannot write its audit to " + e.getMessage() + ". Name a file that it can write");
    }
    return file;
  }

  private static String explain(Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof IllegalStateException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof SecurityException) {
      return "a Security Manager forbids it: "
          + cause.getMessage()
          + ". Run without one, or with a policy that grants AllPermission to all code";
    }
    return (cause instanceof IllegalStateException ? cause.getMessage() : cause)
        + ". Use JDK 17, 21 or 25, or a version of Ambit that supports this one";
  }

  private static Class<?> load(Instrumentation instrumentation) throws Exception {
    ClassLoader loader = new Loader(Premain.class.getProtectionDomain());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", Set.of(loader.getUnnamedModule())),
        Map.of(),
        Set.of(),
        Map.of());
    return loader.loadClass("dev.ambit.agent.boot.Startup");
  }

  /** Takes the agent's classes straight from its jar: no parent is asked, and no URL is made. */
  private static final class Loader extends URLClassLoader {
    static {
      registerAsParallelCapable();
    }

    private final ProtectionDomain domain;
    private final ZipFile jar;

    Loader(ProtectionDomain domain) throws IOException, URISyntaxException {
      super(
          "ambit-agent",
          new URL[] {domain.getCodeSource().getLocation()},
          getPlatformClassLoader());
      this.domain = domain;
      jar = new ZipFile(new File(domain.getCodeSource().getLocation().toURI()));
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith("dev.ambit.agent.")) {
        return super.loadClass(name, resolve);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name);
      }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
      try (InputStream in = getResourceAsStream(name.replace('.', '/').concat(".class"))) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = in.readNBytes(in.available());
        return defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }

    /** Finds only the agent's own files. */
    @Override
    public @Nullable InputStream getResourceAsStream(String path) {
      try {
        ZipEntry entry = jar.getEntry(path);
        return entry == null ? null : jar.getInputStream(entry);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void stop(String reason) {
    System.err.println(
        "Ambit's agent cannot start on JDK "
            + Runtime.version()
            + " ("
            + System.getProperty("java.vm.name")
            + "): "
            + reason
            + ".");
    Runtime.getRuntime().exit(1);
  }
}
