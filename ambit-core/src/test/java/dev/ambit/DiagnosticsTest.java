package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ambit.Diagnostics.LiveOperation;
import dev.ambit.Diagnostics.State;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsTest {
  private static List<LiveOperation> live() {
    return Diagnostics.liveOperations().stream().filter(it -> it.name().startsWith("d-")).toList();
  }

  @Test
  void listsEachStateOldestFirstAndCounts() {
    long started = Diagnostics.startedCount();
    long ended = Diagnostics.endedCount();
    CompletableFuture<Boolean> work = new CompletableFuture<>();
    Operation held = Operation.start("d-held");
    held.holdUntil(work);
    held.close();
    List<LiveOperation> seen = new ArrayList<>();

    try (Operation open = Operation.start("d-open")) {
      open.cancel();
      try (Operation ending = Operation.start("d-ending")) {
        ending.closeAtEnd(() -> seen.addAll(live()));
      }
    }
    work.complete(true);

    assertThat(seen)
        .extracting(LiveOperation::name, LiveOperation::state, LiveOperation::cancelled)
        .containsExactly(
            tuple("d-held", State.HELD, false),
            tuple("d-open", State.OPEN, true),
            tuple("d-ending", State.ENDING, false));
    assertThat(seen.get(0).holders()).contains("holdUntil");
    assertThat(live()).isEmpty();
    assertThat(Diagnostics.startedCount() - started).isEqualTo(3);
    assertThat(Diagnostics.endedCount() - ended).isGreaterThanOrEqualTo(3);
  }

  @Test
  void namesTheThreadsThatOnlyTheAgentCanSee() throws Exception {
    CompletableFuture<Boolean> looked = new CompletableFuture<>();
    try (Operation operation = Operation.start("d-threads")) {
      Thread own = operation.scope().call(() -> new Thread(looked::join));
      own.start();
      List<Thread> threads = operation.scope().call(() -> live().get(0).threads());
      looked.complete(true);
      own.join();

      assertThat(threads)
          .containsExactlyInAnyOrderElementsOf(
              Scope.isAgentActive() ? List.of(own, Thread.currentThread()) : List.of());
    }
  }

  @Test
  void tellsAnOwnerWhetherAnythingElseHolds() {
    CompletableFuture<Boolean> work = new CompletableFuture<>();
    Operation operation = Operation.start("job");
    assertThat(operation.isHeld()).isFalse();
    operation.holdUntil(work);
    assertThat(operation.isHeld()).isTrue();
    operation.close();
    assertThat(operation.isHeld()).isTrue();
    work.complete(true);
    assertThat(operation.isHeld()).isFalse();
  }

  @Test
  void showsOperationsOverJmxUntilTheLastRegistrationCloses() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("dev.ambit:type=Operations");
    try (Registration lasting = Diagnostics.registerMBean();
        Operation operation = Operation.start("d-jmx")) {
      Registration brief = Diagnostics.registerMBean();
      brief.close();
      brief.close();

      assertThat((CompositeData[]) server.getAttribute(name, "LiveOperations"))
          .extracting(row -> row.get("name") + " " + row.get("state"))
          .contains("d-jmx OPEN");
      assertThat(server.getAttribute(name, "StartedCount")).isEqualTo(Diagnostics.startedCount());
    }

    assertThat(server.isRegistered(name)).isFalse();
  }

  @Test
  void recordsOneFlightEventAtEachEnd(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("operations.jfr");
    CompletableFuture<Boolean> work = new CompletableFuture<>();
    try (Recording recording = new Recording()) {
      recording.start();
      try (Operation late = Operation.start("late")) {
        late.holdUntil(work);
        late.cancel();
      }
      Operation.start("early").close();
      work.complete(true);
      recording.stop();
      recording.dump(file);
    }

    var events =
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().equals("dev.ambit.Operation"))
            .toList();
    assertThat(events)
        .extracting(event -> event.getString("name") + " " + event.getBoolean("cancelled"))
        .containsExactly("early false", "late true");
    assertThat(events.get(1).getDuration()).isGreaterThan(events.get(0).getDuration());
  }

  @Test
  void needsOnlyJavaBase() {
    Jvm.Result result =
        Jvm.on(Jdk.current()).options("--limit-modules", "java.base").run(Unobserved.class, "jmx");

    assertThat(result.out()).startsWith("1");
    assertThat(result.err()).contains("--add-modules java.management");
  }

  @Test
  void startsNeitherJmxNorFlightRecorderByItself() {
    String loaded =
        Jvm.on(Jdk.current())
            .options("-verbose:class")
            .run(Unobserved.class)
            .requireSuccess()
            .out();

    assertThat(loaded.lines().filter(line -> line.matches(".*jrt:/(jdk.jfr|java.management).*")))
        .singleElement()
        .asString()
        .contains("jdk.jfr.FlightRecorder ");
  }

  static final class Unobserved {
    private Unobserved() {}

    public static void main(String[] arguments) {
      try (Operation operation = Operation.start("job")) {
        System.out.println(Diagnostics.liveOperations().size());
      }
      if (arguments.length > 0) {
        Diagnostics.registerMBean().close();
      }
    }
  }
}
