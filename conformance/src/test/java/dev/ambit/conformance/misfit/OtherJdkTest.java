package dev.ambit.conformance.misfit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** JDKs whose insides are not as the agent expects. {@code -DeveryRow} hides each hook in turn. */
class OtherJdkTest {
  private static final String REQUIRED =
      "java/lang/(Virtual)?Thread(#(?!interrupt|schedule|[gs]etDefault).*)?"
          + "|java/util/concurrent/(ThreadPoolExecutor(#.*)?|(ForkJoin|CompletableFuture).*)";

  private final Jvm jvm = Jvm.on(Jdk.current()).timeout(Duration.ofMinutes(1));

  @TempDir Path directory;

  @Test
  void renamedMembersOfFastPathsAreNotNoticed() throws IOException {
    rename("java/util/concurrent/ArrayBlockingQueue", "nBits");
    rename("java/util/concurrent/LinkedBlockingQueue", "enqueue");
    rename("java/util/concurrent/LinkedBlockingDeque", "linkLast");
    rename("java/util/concurrent/FutureTask", "finishCompletion");

    assertThat(patched().requireQuietSuccess().out().lines()).containsExactly("lost: []");
  }

  @Test
  void otherRenamedMembersEachTurnOneFeatureOff() throws IOException {
    rename("java/util/Date", "cdate");
    rename("java/util/TimeZone", "defaultTimeZone");
    rename("java/util/Timer", "sched");
    rename("java/io/PrintStream", "writeln");

    Jvm.Result result = patched().requireSuccess();

    assertThat(result.out().lines()).containsExactly("lost: [timer]");
    assertThat(result.err().lines())
        .satisfiesExactly(
            it -> assertThat(it).contains("Timer, so its tasks run in the root", "sched"),
            it -> assertThat(it).contains("all scopes share one default time zone", "cdate"),
            it -> assertThat(it).contains("PrintStream", "writeln"));
  }

  @Test
  void aMissingInternalMethodDoesNotFailTheFirstScope() throws IOException {
    SabotagedAgent agent = new SabotagedAgent(directory);
    agent.rename("dev/ambit/agent/ambient/InitialiserGuard", "shouldBeInitialized");
    agent.rename("java/lang/AmbitZones", "staticFieldBase");

    Jvm.Result result = agent.hiding(List.of(), jvm).run(EveryFeature.class).requireSuccess();

    assertThat(result.out().lines()).containsExactly("lost: []");
    assertThat(result.err()).hasLineCount(1).contains("static initialisers");
  }

  /** As on JDK 19 and 20. */
  @Test
  void aThreadWithoutTheLockFieldStopsTheJvm() throws IOException {
    // The JVM itself needs this field's name, so it is the agent that is given another.
    SabotagedAgent agent = new SabotagedAgent(directory);
    agent.rename("java/lang/AmbitThreadCell", "interruptLock");

    Jvm.Result result = agent.hiding(List.of(), jvm).run(EveryFeature.class);

    requireStopped(result, "java.lang.Thread has no field _nterruptLock", "Use JDK 17");
  }

  @Test
  void aSecurityManagerStopsTheJvmUnlessItAllowsEverything() throws IOException {
    Jvm guarded = Jvm.on(Jdk.installed().get(0)).options("-Djava.security.manager");
    assumeTrue(Jdk.installed().get(0).version() < 24);
    Path policy =
        Files.writeString(
            directory.resolve("policy"), "grant { permission java.security.AllPermission; };");

    Jvm.Result refused = guarded.withAgent().run(OneTask.class);
    Jvm.Result trusted =
        guarded.options("-Djava.security.policy=" + policy).withAgent().run(OneTask.class);

    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.err()).contains("cannot start on JDK", "Security Manager", "AllPermission");
    assertThat(trusted.requireSuccess().out().lines()).containsExactly("true");
    assertThat(Verdicts.warningsIn(trusted)).isEmpty();
  }

  static final class OneTask {
    public static void main(String[] arguments) {
      new Scope()
          .run(
              () ->
                  System.out.println(
                      CompletableFuture.supplyAsync(Scope::getCurrent)
                          .join()
                          .equals(Scope.getCurrent())));
    }
  }

  @Test
  void onAnUntestedJdkHooksThatFitButDoNotWorkStopTheJvm() throws IOException {
    SabotagedAgent agent = new SabotagedAgent(directory);
    agent.prepend("dev/ambit/agent/boot/Probe", "isTested", code -> code.bipush(99).istore(0));
    assertThat(
            agent.hiding(List.of(), jvm).run(LateSetting.class).requireQuietSuccess().out().lines())
        .containsExactly("7 pool-1-thread-1");

    agent.prepend("java/lang/AmbitShift", "leftQueue", code -> code.aconst_null().astore(0));

    requireStopped(
        agent.hiding(List.of(), jvm).run(LateSetting.class),
        "in a trial, a ThreadPoolExecutor's task");
  }

  /** Shows that the probe has used up neither a setting nor a name. */
  static final class LateSetting {
    public static void main(String[] arguments) {
      System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
      String name = Executors.defaultThreadFactory().newThread(() -> {}).getName();
      System.out.println(ForkJoinPool.getCommonPoolParallelism() + " " + name);
    }
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "everyRow", matches = ".*")
  Stream<DynamicNode> everyRowInTurn() throws IOException {
    SabotagedAgent agent = new SabotagedAgent(directory);
    return SabotagedAgent.rowsIn(agent.listing(jvm).run(EveryFeature.class)).stream()
        .map(row -> dynamicTest(row, () -> judge(row, agent.hiding(List.of(row), jvm))));
  }

  private static void judge(String row, Jvm hiding) {
    Jvm.Result result = hiding.run(EveryFeature.class);
    if (row.matches(REQUIRED)) {
      requireStopped(result, row.replaceFirst(".*/(\\w+).*", "$1"));
    } else {
      assertThat(result.requireSuccess().out()).startsWith("lost: ");
      // System has three features.
      assertThat(result.err().lines()).hasSizeLessThan(row.equals("java/lang/System") ? 3 : 2);
      assertThat(result.out().contains("lost: []") || !result.err().isEmpty())
          .as("%s", result)
          .isTrue();
    }
  }

  private static void requireStopped(Jvm.Result result, String... words) {
    assertThat(result.exit()).as("%s", result).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains("JDK " + Runtime.version()).contains(words);
  }

  private Jvm.Result patched() {
    return jvm.options("--patch-module=java.base=" + directory).withAgent().run(EveryFeature.class);
  }

  /** Copies one of the JDK's classes with a member under another name of the same length. */
  private void rename(String type, String member) throws IOException {
    String path = type + ".class";
    String original = Files.readString(Path.of(URI.create("jrt:/java.base/" + path)), ISO_8859_1);
    String length = "\0" + (char) member.length();
    assertThat(original.contains(length + member)).as("%s has %s", type, member).isTrue();
    Files.createDirectories(directory.resolve(path).getParent());
    Files.writeString(
        directory.resolve(path),
        original.replace(length + member, length + "_" + member.substring(1)),
        ISO_8859_1);
  }
}
