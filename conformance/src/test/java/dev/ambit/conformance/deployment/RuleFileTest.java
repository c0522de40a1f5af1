package dev.ambit.conformance.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.flights.Flights;
import example.flights.Passengers;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A library that the agent has never seen, supported by a rule file and no Java. */
class RuleFileTest {
  private static final String RULES =
      """
      callback example.flights.Flights#await(1)
      callback example.flights.Flights#forget(0)
      shared   example.flights.Flights#sweep
      """;

  private static final String RIGHT = "ann's=ann root's=null sweep=null bob's=bob";

  private final Jvm jvm = Jvm.on(Jdk.current()).withAgent();

  @TempDir Path directory;

  private Path library(String folder) throws IOException {
    return Archives.copyPackage(Flights.class, directory.resolve(folder));
  }

  private Path rules(String folder, String text) throws IOException {
    return Archives.write(
        Map.of("META-INF/ambit.rules", text.getBytes(UTF_8)), directory.resolve(folder));
  }

  private static void assertRight(Jvm.Result result) {
    assertThat(result.requireQuietSuccess().out().lines()).containsExactly(RIGHT);
  }

  @Test
  void withoutTheFileCallbacksRunAsWhoeverCallsThem() {
    assertThat(jvm.run(Passengers.class).requireQuietSuccess().out().lines())
        .containsExactly("ann's=bob root's=bob sweep=bob bob's=bob");
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void onTheClassPathInAJarOfItsOwn(Jdk jdk) throws IOException {
    Path rules = Archives.pack(rules("rules", RULES), directory.resolve("rules.jar"));

    assertRight(
        Jvm.on(jdk)
            .withAgent()
            .classPath(List.of(library("classes"), Archives.CORE, rules))
            .run(Passengers.class));
  }

  @Test
  void onTheModulePath() throws IOException {
    library("module");
    Path module = rules("module", RULES);
    Path descriptor =
        Files.writeString(
            directory.resolve("module-info.java"), "module app { requires dev.ambit; }");
    Archives.run("javac", "--release", 17, "-p", Archives.CORE, "-d", module, descriptor);
    String path = Jvm.join(List.of(module, Archives.CORE));

    assertRight(
        jvm.classPath(List.of()).launch("-p", path, "-m", "app/" + Passengers.class.getName()));
  }

  /** Boot's plugin leaves an application's own META-INF at the top, and a library's in its jar. */
  @Test
  void inASpringBootJar() throws IOException {
    Map<String, byte[]> loader = Archives.read(Archives.tool("spring-boot-loader"));
    loader.remove("META-INF/MANIFEST.MF");
    Path tree = Archives.write(loader, directory.resolve("fat"));
    List<String> lines = RULES.lines().toList();
    rules("fat", lines.get(0) + "\nshared example.flights.Misspelt#sweep");
    library("fat/BOOT-INF/classes");
    rules("fat/BOOT-INF/classes", lines.get(1));
    Archives.copyInto(tree.resolve("BOOT-INF/lib"), Archives.CORE);
    Archives.pack(rules("inner", lines.get(2)), tree.resolve("BOOT-INF/lib/inner.jar"));
    Path jar =
        Archives.pack(
            tree,
            directory.resolve("fat.jar"),
            "Main-Class: org.springframework.boot.loader.launch.JarLauncher",
            "Start-Class: " + Passengers.class.getName());

    Jvm.Result result = jvm.classPath(List.of()).launch("-jar", jar.toString()).requireSuccess();

    assertThat(result.out().lines()).containsExactly(RIGHT);
    assertThat(result.err())
        .hasLineCount(1)
        .contains("line 2", "no class example.flights.Misspelt");
  }

  @Test
  void inOneWarAndNotItsNeighbour() throws IOException {
    List<String> arguments = new ArrayList<>(List.of(directory.resolve("tomcat").toString()));
    for (String war : List.of("with", "without")) {
      library(war + "/WEB-INF/classes");
      Path lib = Archives.copyInto(directory.resolve(war + "/WEB-INF/lib"), Archives.CORE);
      if (war.equals("with")) {
        rules(war + "/WEB-INF/classes", RULES.lines().findFirst().orElseThrow());
        String rest =
            RULES.substring(RULES.indexOf('\n')) + "shared " + Tomcat.class.getName() + "#start";
        Archives.pack(rules("inner", rest), lib.resolveSibling("inner.jar"));
      }
      arguments.add(
          Archives.pack(directory.resolve(war), directory.resolve(war + ".war")).toString());
    }
    Path host = Archives.copyPackage(WarCaller.class, directory.resolve("host"));
    List<Path> container =
        List.of(host, Jvm.locationOf(Tomcat.class), Jvm.locationOf(PostConstruct.class));

    Jvm.Result result =
        jvm.classPath(container).run(WarCaller.class, arguments.toArray(String[]::new));

    assertThat(result.requireSuccess().out().lines())
        .containsExactly(RIGHT, "ann's=bob root's=bob sweep=bob bob's=bob");
    assertThat(result.err().lines().filter(line -> line.contains("Ambit")))
        .singleElement()
        .asString()
        .contains("inner.jar", "a parent class loader defines");
  }

  @Test
  void eachBadLineGetsOneMessageAndTheRestApply() throws IOException {
    Path rules =
        rules(
            "rules",
            String.join(
                "\r\n",
                (char) 0xfeff + "# A comment",
                "\tCallback\texample.flights.Flights#await( 1 )\t# another",
                "",
                "follow example.flights.Flights#land",
                "callback example.flights.Flights#land(0)",
                "callback example.flights.Flights#await",
                "shared example.flights.Flight#sweep",
                "shared example.flights.Flights#swep",
                "shared example.flights.Flights",
                "optional shared example.flights.Absent#sweep",
                "callback example.flights.Flights#forget(0)",
                "shared example.flights.Flights#sweep()"));

    Jvm.Result result =
        jvm.classPath(List.of(library("classes"), Archives.CORE, rules)).run(Passengers.class);

    assertThat(result.requireSuccess().out().lines()).containsExactly(RIGHT);
    assertThat(result.err().lines())
        .allMatch(line -> line.contains("rules/META-INF/ambit.rules"))
        .satisfiesExactlyInAnyOrder(
            it -> assertThat(it).contains("line 4 ", "\"follow\" is not a kind of rule"),
            it -> assertThat(it).contains("line 5 ", "argument 0 is of an interface type"),
            it -> assertThat(it).contains("line 6 ", "needs the position of an argument"),
            it -> assertThat(it).contains("line 7 ", "there is no class example.flights.Flight."),
            it -> assertThat(it).contains("line 8 ", "has no method swep"),
            it -> assertThat(it).contains("line 9 ", "a rule is a word and then class#method"));
  }

  @TestFactory
  DynamicNode forms() throws IOException {
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.add(rules("rules", RULES + RuleCases.RULES));
    return ForkedTests.runQuietly(jvm.classPath(classPath), RuleCases.class);
  }
}
