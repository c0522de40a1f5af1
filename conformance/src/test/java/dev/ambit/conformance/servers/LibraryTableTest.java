package dev.ambit.conformance.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.AmbitOperations;
import dev.ambit.conformance.harness.AmbitScopes;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Result.Fault;
import dev.ambit.conformance.harness.Run;
import dev.ambit.conformance.harness.Subject;
import dev.ambit.conformance.reactive.GuavaCatalogue;
import dev.ambit.conformance.reactive.KotlinCatalogue;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Libraries whose classes are not as their tables would have them. */
public class LibraryTableTest {
  @TempDir Path directory;

  /** Stands for new versions by renaming one method that each library's table hooks. */
  @Test
  void aVersionThatDoesNotFitGetsOneWarningAndNoWrongScope() throws IOException {
    rename("executeInternal", "org/apache/tomcat/util/threads/ThreadPoolExecutor");
    rename("doRunJob", "org/eclipse/jetty/util/thread/QueuedThreadPool$Runner");
    rename("addListener0", "io/netty/util/concurrent/DefaultPromise");
    rename("executeOn", "okhttp3/Dispatcher", "okhttp3/internal/connection/RealCall$AsyncCall");
    List<Path> classPath = new ArrayList<>(List.of(directory));
    classPath.addAll(Jvm.currentClassPath());
    List<Catalogue> catalogues =
        List.of(
            new TomcatCatalogue(),
            new JettyCatalogue(),
            new NettyCatalogue(),
            new NettyChannelCatalogue(),
            new OkHttpCatalogue());

    Run run = play(jvm(catalogues).classPath(classPath), AmbitScopes.class, catalogues);

    assertThat(run.process().requireSuccess().err().lines())
        .allMatch(line -> line.contains("so its tasks run in the root scope"))
        .map(
            line ->
                line.replaceFirst("WARNING: Ambit does not know this version of (\\w+),.*", "$1"))
        .containsExactly("Tomcat", "Jetty", "Netty", "OkHttp");
    assertThat(faults(run)).allMatch(fault -> fault.outcome() == Outcome.LOST);
    assertThat(run.results())
        .filteredOn(result -> result.scenario().matches("(pool|NIO loop): execute"))
        .hasSize(3)
        .allMatch(result -> result.outcome() == Outcome.LOST);
  }

  @Test
  void classesThatWereLoadedBeforeTheAgentAreFollowedWithoutFields() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Preloader.class.getName());
    Path jar = directory.resolve("preloader.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    List<Catalogue> catalogues =
        List.of(
            new TomcatCatalogue(),
            new JettyCatalogue(),
            new NettyCatalogue(),
            new KafkaCatalogue(),
            new KotlinCatalogue(),
            new GuavaCatalogue(),
            new OkHttpCatalogue());

    Run run = play(jvm(catalogues).options("-javaagent:" + jar), AmbitOperations.class, catalogues);

    run.process().requireQuietSuccess();
    assertThat(faults(run)).isEmpty();
  }

  /** An agent that loads the classes to which the tables would add a field. */
  public static final class Preloader {
    private Preloader() {}

    public static void premain(String options) throws ClassNotFoundException {
      for (String name :
          List.of(
              "org.apache.tomcat.util.threads.ThreadPoolExecutor$Worker",
              "org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread",
              "org.eclipse.jetty.util.thread.SerializedInvoker$Link",
              "io.netty.util.concurrent.DefaultPromise",
              "io.netty.util.HashedWheelTimer$HashedWheelTimeout",
              "org.apache.kafka.clients.producer.KafkaProducer$AppendCallbacks",
              "kotlin.coroutines.jvm.internal.BaseContinuationImpl",
              "kotlinx.coroutines.DispatchedTask",
              "kotlinx.coroutines.ExecutorCoroutineDispatcherImpl",
              "kotlinx.coroutines.internal.LimitedDispatcher",
              "com.google.common.util.concurrent.SequentialExecutor$QueueWorker",
              "okhttp3.Dispatcher",
              "okhttp3.internal.connection.RealCall$AsyncCall")) {
        Class.forName(name, false, ClassLoader.getSystemClassLoader());
      }
    }
  }

  private static Jvm jvm(List<Catalogue> catalogues) {
    return Run.jvmFor(Jdk.current(), catalogues);
  }

  private static Run play(Jvm jvm, Class<? extends Subject> subject, List<Catalogue> catalogues) {
    Run run = Run.of(jvm.withAgent(), List.of(subject), catalogues);
    assertThat(run.results()).extracting(Result::catalogue).contains("OkHttp");
    return run;
  }

  private static List<Fault> faults(Run run) {
    return run.results().stream()
        .flatMap(
            result ->
                result.faults().stream()
                    .map(
                        it ->
                            new Fault(
                                it.outcome(), it.inline(), result.scenario() + ": " + it.detail())))
        .toList();
  }

  /** Copies classes with a method under another name of the same length. */
  private void rename(String method, String... classes) throws IOException {
    for (String name : classes) {
      try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
        String classFile = new String(in.readAllBytes(), ISO_8859_1);
        assertThat(classFile.contains(method)).as("%s has %s", name, method).isTrue();
        Path copy = directory.resolve(name + ".class");
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, classFile.replace(method, "_" + method.substring(1)), ISO_8859_1);
      }
    }
  }
}
