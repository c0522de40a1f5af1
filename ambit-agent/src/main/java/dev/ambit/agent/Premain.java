package dev.ambit.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The agent's entry point, and its only class that the application's loader defines. The rest runs
 * in a private loader, so that the access to the JDK's internals that it needs reaches no one else.
 */
public final class Premain {
  /** Set by the first copy of the agent; a second one on the command line finds this same class. */
  private static boolean started;

  private Premain() {}

  /** Installs the agent, or stops the JVM with the reason. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    if (options != null && !options.isBlank()) {
      stop("it takes no options. Remove everything from the '=' after the jar's name");
    }
    if (started) {
      return;
    }
    started = true;
    try {
      install(instrumentation);
    } catch (Exception | LinkageError e) {
      stop(explain(e));
    }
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

  private static void install(Instrumentation instrumentation) throws Exception {
    URL jar = Premain.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader loader =
        new URLClassLoader("ambit-agent", new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", Set.of(loader.getUnnamedModule())),
        Map.of(),
        Set.of(),
        Map.of());
    loader
        .loadClass("dev.ambit.agent.boot.Startup")
        .getMethod("run", File.class, Instrumentation.class)
        .invoke(null, new File(jar.toURI()), instrumentation);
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
