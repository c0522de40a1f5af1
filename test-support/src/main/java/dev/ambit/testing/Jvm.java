package dev.ambit.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How to start a JVM. Instances are immutable; each method returns a changed copy.
 *
 * <p>The JVM verifies all bytecode, the JDK's included, and has this JVM's class path. It uses the
 * serial collector and the quick compiler, which suit short runs. Options come later on the command
 * line, in the order given, so they can override all of that.
 */
public final class Jvm {
  private static final List<String> DEFAULTS =
      List.of("-Xverify:all", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  /** The launcher announces these on standard error, and they could add agents of their own. */
  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private final Jdk jdk;
  private final List<String> options;
  private final List<Path> classPath;
  private final Duration timeout;

  private Jvm(Jdk jdk, List<String> options, List<Path> classPath, Duration timeout) {
    this.jdk = jdk;
    this.options = options;
    this.classPath = classPath;
    this.timeout = timeout;
  }

  /** Returns a JVM without the agent, which may run for five minutes. */
  public static Jvm on(Jdk jdk) {
    return new Jvm(jdk, List.of(), currentClassPath(), Duration.ofMinutes(5));
  }

  /** Adds Ambit's agent after the options so far. */
  public Jvm withAgent() {
    return options("-javaagent:" + agentJar());
  }

  /** Adds JVM options. */
  public Jvm options(String... more) {
    List<String> all = Stream.concat(options.stream(), Arrays.stream(more)).toList();
    return new Jvm(jdk, all, classPath, timeout);
  }

  /** Replaces the class path. */
  public Jvm classPath(List<Path> entries) {
    return new Jvm(jdk, options, List.copyOf(entries), timeout);
  }

  /** Replaces the time after which the JVM is killed and the test fails. */
  public Jvm timeout(Duration limit) {
    return new Jvm(jdk, options, classPath, limit);
  }

  /** Runs a main class to its end. */
  public Result run(Class<?> main, String... arguments) {
    return launch(
        Stream.concat(Stream.of(main.getName()), Arrays.stream(arguments)).toArray(String[]::new));
  }

  /** Runs to its end what the arguments name: a main class, {@code -jar} or {@code -m}. */
  public Result launch(String... arguments) {
    try {
      Path out = Files.createTempFile("ambit-fork", ".out");
      Path err = Files.createTempFile("ambit-fork", ".err");
      try {
        Process process =
            command(arguments).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        boolean ended = awaitOrKill(process);
        Result result =
            new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        if (!ended) {
          throw new AssertionError(this + " did not end within " + timeout + ": " + result);
        }
        return result;
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the command, for a test that must talk to the JVM while it runs, and then end it. */
  public ProcessBuilder command(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(jdk.tool("java").toString());
    command.addAll(DEFAULTS);
    command.addAll(List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"));
    command.add("-Dstderr.encoding=UTF-8");
    command.addAll(options);
    if (!classPath.isEmpty()) {
      command.addAll(List.of("-cp", join(classPath)));
    }
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    OPTION_VARIABLES.forEach(builder.environment()::remove);
    return builder;
  }

  /** A JVM that hangs is first asked for its threads' stacks, which it adds to its output. */
  private boolean awaitOrKill(Process process) throws IOException {
    try {
      boolean ended = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (!ended && File.separatorChar == '/') {
        new ProcessBuilder("sh", "-c", "kill -QUIT " + process.pid()).start().waitFor();
        process.waitFor(2, TimeUnit.SECONDS);
      }
      return ended;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while waiting for " + this, e);
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Returns the built agent jar: the system property {@code ambit.agent.jar}, or this build's. */
  public static Path agentJar() {
    String named = System.getProperty("ambit.agent.jar");
    Path jar =
        named != null
            ? Path.of(named)
            : projectRoot().resolve("ambit-agent/target/ambit-agent.jar");
    if (!Files.isRegularFile(jar)) {
      throw new IllegalStateException(
          jar + " is missing. Build it with: mvn -pl ambit-agent -am package");
    }
    return jar;
  }

  /** Returns the top directory of the source tree in which the tests run. */
  public static Path projectRoot() {
    Path start = Path.of("").toAbsolutePath();
    for (Path directory = start; directory != null; directory = directory.getParent()) {
      if (Files.isDirectory(directory.resolve(".mvn"))) {
        return directory;
      }
    }
    throw new IllegalStateException("Run the tests inside Ambit's source tree, not in " + start);
  }

  /** Returns this JVM's class path. */
  public static List<Path> currentClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(Path::of)
        .toList();
  }

  /** Returns the jar or directory from which a class was loaded. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the entries as the value of a class-path or module-path option. */
  public static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  @Override
  public String toString() {
    boolean agent = options.stream().anyMatch(option -> option.startsWith("-javaagent:"));
    return jdk + (agent ? " with the agent" : " without the agent");
  }

  /**
   * What a JVM left behind.
   *
   * @param exit its exit code
   * @param out its standard output
   * @param err its standard error
   */
  public record Result(int exit, String out, String err) {
    /** Fails unless the JVM exited with 0. */
    public Result requireSuccess() {
      if (exit != 0) {
        throw new AssertionError("The JVM failed: " + this);
      }
      return this;
    }

    /** Fails unless the JVM exited with 0 and wrote nothing to standard error. */
    public Result requireQuietSuccess() {
      requireSuccess();
      if (!err.isEmpty()) {
        throw new AssertionError("The JVM wrote to standard error: " + this);
      }
      return this;
    }

    @Override
    public String toString() {
      return "exit code " + exit + "\n--- stdout\n" + out + "\n--- stderr\n" + err;
    }
  }
}
