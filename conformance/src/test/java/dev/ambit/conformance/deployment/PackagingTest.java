package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Gc;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.app.Main;
import example.webapp.WhoServlet;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PackagingTest extends Deployment {
  @Test
  void withoutTheAgentTheApplicationLosesEveryHandOff() {
    assertThat(jvm(Jdk.current()).run(Main.class).requireQuietSuccess().out())
        .contains(
            "astray: [fork-join, linked queue, other queue, stage, static initialiser, thread, timer]");
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void onTheClassPathInRepeatedColdStarts(Jdk jdk) {
    assertWorks(jvm(jdk).withAgent().run(Main.class));
    Jvm asUsersRunIt =
        jvm(jdk).options("-Xverify:remote", "-XX:-UseSerialGC", "-XX:TieredStopAtLevel=4");
    for (String option : List.of("-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC")) {
      assertWorks(asUsersRunIt.options(option).withAgent().run(Main.class));
    }
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void onTheModulePath(Jdk jdk) throws IOException {
    Path classes = directory.resolve("classes");
    Path descriptor =
        Files.writeString(
            directory.resolve("module-info.java"), "module app { requires dev.ambit; }");
    Archives.run("javac", "--release", 17, "-p", Archives.CORE, "-d", classes, descriptor);
    Jvm jvm = Jvm.on(jdk).classPath(List.of()).withAgent();

    assertWorks(
        jvm.launch("-p", Jvm.join(List.of(classes, Archives.CORE)), "-m", "app/example.app.Main"));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void inASpringBootFatJar(Jdk jdk) throws IOException {
    Map<String, byte[]> loader = Archives.read(Archives.tool("spring-boot-loader"));
    loader.remove("META-INF/MANIFEST.MF");
    Path tree = Archives.write(loader, directory.resolve("fat"));
    Archives.copyPackage(Main.class, tree.resolve("BOOT-INF/classes"));
    Archives.copyInto(tree.resolve("BOOT-INF/lib"), Archives.CORE);
    Path jar =
        Archives.pack(
            tree,
            directory.resolve("fat.jar"),
            "Main-Class: org.springframework.boot.loader.launch.JarLauncher",
            "Start-Class: example.app.Main");

    assertWorks(Jvm.on(jdk).classPath(List.of()).withAgent().launch("-jar", jar.toString()));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void inAWarWithItsOwnCoreThatIsThenUndeployed(Jdk jdk) throws IOException {
    Path tree = directory.resolve("war");
    Archives.copyPackage(WhoServlet.class, tree.resolve("WEB-INF/classes"));
    Archives.copyInto(tree.resolve("WEB-INF/lib"), Archives.CORE);
    Files.writeString(
        tree.resolve("WEB-INF/web.xml"),
        """
        <web-app metadata-complete="true">
          <absolute-ordering/>
          <servlet>
            <servlet-name>who</servlet-name>
            <servlet-class>example.webapp.WhoServlet</servlet-class>
            <load-on-startup>1</load-on-startup>
          </servlet>
          <servlet-mapping>
            <servlet-name>who</servlet-name>
            <url-pattern>/who</url-pattern>
          </servlet-mapping>
        </web-app>
        """);
    Path war = Archives.pack(tree, directory.resolve("app.war"));
    List<Path> container =
        List.of(
            Jvm.locationOf(TomcatHost.class),
            Jvm.locationOf(Gc.class),
            Jvm.locationOf(Tomcat.class),
            Jvm.locationOf(PostConstruct.class),
            Archives.CORE);

    Jvm.Result result =
        Jvm.on(jdk)
            .classPath(container)
            .withAgent()
            .run(TomcatHost.class, directory.resolve("tomcat").toString(), war.toString());

    assertThat(result.requireQuietSuccess().out().lines())
        .containsExactly(
            "/first/who followed=true ownCore=true",
            "/second/who followed=true ownCore=true",
            "first loader freed",
            "/second/who followed=true ownCore=true");
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void withTheAgentJarRenamedAndListedTwice(Jdk jdk) throws IOException {
    Path renamed = Files.copy(Jvm.agentJar(), directory.resolve("my agent 1.0+1.jar"));
    Jvm jvm = jvm(jdk).options("-javaagent:" + renamed);

    assertWorks(jvm.withAgent().withAgent().run(Main.class));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void withASharedClassArchive(Jdk jdk) {
    Jvm jvm = jvm(jdk).options("-Xverify:remote", "--add-modules=java.instrument");
    Path list = directory.resolve("classes.txt");
    String archive = "-XX:SharedArchiveFile=" + directory.resolve("app.jsa");
    jvm.options("-XX:DumpLoadedClassList=" + list).run(Main.class).requireSuccess();
    jvm.options("-Xshare:dump", "-XX:SharedClassListFile=" + list, archive)
        .launch()
        .requireSuccess();

    assertWorks(jvm.options("-Xshare:on", archive).withAgent().run(Main.class));
  }

  @Test
  void withAnAotCache() {
    Path cache = directory.resolve("app.aot");
    Jvm jvm = jvm(Jdk.current()).options("-Xverify:remote", "--add-modules=java.instrument");
    jvm.options("-XX:AOTCacheOutput=" + cache).run(Main.class).requireSuccess();

    assertWorks(jvm.options("-XX:AOTMode=on", "-XX:AOTCache=" + cache).withAgent().run(Main.class));
  }
}
