package dev.ambit.testing;

import java.nio.file.Path;
import java.util.List;

/**
 * An installed JDK.
 *
 * <p>Versions 17, 21 and 25 are looked for once, and the findings are printed. To name one
 * yourself, set the system property {@code ambit.jdk.21} or the environment variable {@code
 * AMBIT_JDK_21}. To fail when one is missing, set {@code AMBIT_REQUIRE_JDKS=17,21,25}.
 *
 * @param version the feature release, such as 21
 * @param home the directory that holds {@code bin}
 */
public record Jdk(int version, Path home) {
  private static final class Installed {
    static final List<Jdk> ALL = JdkFinder.onThisMachine();
  }

  /** Returns the JDK that runs this code. */
  public static Jdk current() {
    return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
  }

  /** Returns one JDK for each supported version that is installed, oldest first. */
  public static List<Jdk> installed() {
    return Installed.ALL;
  }

  /** Returns the installed JDKs of this version or later, oldest first. */
  public static List<Jdk> atLeast(int version) {
    return installed().stream().filter(jdk -> jdk.version >= version).toList();
  }

  /** Returns the path of a tool, such as {@code java} or {@code javac}. */
  public Path tool(String name) {
    return home.resolve("bin").resolve(name);
  }

  @Override
  public String toString() {
    return "JDK " + version;
  }
}
