package dev.ambit;

import static java.util.Map.entry;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tags, usage and profiles. */
class AttributionTest extends CoreFixture {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Operation.Usage NONE =
      new Operation.Usage(Duration.ZERO, 0, 0, Duration.ZERO);

  private final Operation operation = Operation.start("report");

  /** Keeps the compiler from removing the work. */
  volatile Object sink = "";

  @AfterEach
  void close() {
    operation.close();
  }

  /** Work that adds up what its threads' own counters say of it. */
  private final class Work implements Runnable {
    final AtomicLong cpuNanos = new AtomicLong();
    final AtomicLong bytes = new AtomicLong();
    private final long millis;

    Work(long millis) {
      this.millis = millis;
    }

    @Override
    public void run() {
      long cpu = THREADS.getCurrentThreadCpuTime();
      long allocated = THREADS.getCurrentThreadAllocatedBytes();
      while (THREADS.getCurrentThreadCpuTime() - cpu < MILLISECONDS.toNanos(millis)) {
        long[] squares = new long[2_000];
        for (int i = 0; i < 50 * squares.length; i++) {
          squares[i % squares.length] += (long) i * i;
        }
        sink = squares;
      }
      cpuNanos.addAndGet(THREADS.getCurrentThreadCpuTime() - cpu);
      bytes.addAndGet(THREADS.getCurrentThreadAllocatedBytes() - allocated);
    }

    void assertBilledTo(Operation billed) {
      assertThat(billed.usage().cpuTime().toNanos()).isCloseTo(cpuNanos.get(), withinPercentage(5));
      assertThat(billed.usage().allocatedBytes()).isCloseTo(bytes.get(), withinPercentage(5));
    }
  }

  @Test
  void tagsAreSortedReplacedInheritedAndShown() {
    operation.tag("trace", "1");
    operation.tag("tenant", "old");
    operation.tag("tenant", "acme");
    try (Operation inner = operation.call(() -> Operation.start("tagged inner"))) {
      inner.tag("trace", "");

      assertThat(operation.tags()).containsExactly(entry("tenant", "acme"), entry("trace", "1"));
      assertThat(inner.tags()).containsExactly(entry("tenant", "acme"), entry("trace", ""));
      assertThat(Diagnostics.liveOperations())
          .filteredOn(live -> live.name().equals("tagged inner"))
          .extracting(Diagnostics.LiveOperation::tags)
          .containsExactly(inner.tags());
    }
  }

  @Test
  void tagsAreBounded() {
    assertThatIllegalArgumentException().isThrownBy(() -> operation.tag(" ", "v"));
    assertThatIllegalArgumentException().isThrownBy(() -> operation.tag("k".repeat(65), "v"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> operation.tag("k", "v".repeat(257)))
        .withMessageContaining("256");
    operation.tag("k".repeat(64), "v".repeat(256));
    for (int i = 1; i < 16; i++) {
      operation.tag("k" + i, "v");
    }
    assertThatIllegalStateException().isThrownBy(() -> operation.tag("k16", "v"));
    operation.tag("k1", "replaced");

    assertThat(operation.tags()).hasSize(16).containsEntry("k1", "replaced");
  }

  @Test
  void usageIsWithinFivePercentOfTheThreadsOwnCounters() throws Exception {
    ExecutorService pool = owned(Scope.propagating(Executors.newFixedThreadPool(2)));
    try (Registration metering = Diagnostics.meterUsage();
        Registration second = Diagnostics.meterUsage()) {
      // The first round also loads classes, which the work's own counts would miss.
      for (int millis : new int[] {1, 20}) {
        Work light = new Work(millis);
        Work heavy = new Work(2L * millis);
        Operation first = Operation.start("light");
        Operation other = Operation.start("heavy");
        try (first;
            other) {
          for (int i = 0; i < 3; i++) {
            first.run(() -> pool.execute(light));
            other.run(() -> pool.execute(heavy));
            pool.execute(new Work(1));
          }
          first.run(
              () -> {
                light.run();
                other.run(heavy);
              });
        }
        awaitEnd(first);
        awaitEnd(other);
        if (millis > 1) {
          light.assertBilledTo(first);
          heavy.assertBilledTo(other);
        }
      }
    }
  }

  @Test
  void nothingIsCountedUnlessMeteringIsOn() {
    operation.run(new Work(1));
    Registration metering = Diagnostics.meterUsage();
    try (Operation own = Operation.start("own")) {
      Duration soFar =
          own.call(
              () -> {
                new Work(2).run();
                return own.usage().cpuTime();
              });
      assertThat(soFar).isGreaterThanOrEqualTo(Duration.ofMillis(2));
    }
    metering.close();
    metering.close();
    operation.run(new Work(1));

    assertThat(operation.usage()).isEqualTo(NONE);
  }

  @Test
  void aRecordingsSamplesAreGroupedByOperationOrTag(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("profile.jfr");
    try (Recording recording = new Recording();
        Registration metering = Diagnostics.meterUsage()) {
      recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
      recording.enable("dev.ambit.Stay");
      recording.start();
      try (Operation tagged = Operation.start("GET /a");
          Operation untagged = Operation.start("GET /b")) {
        tagged.run(new Work(250));
        tagged.tag("tenant", "a&b=\nc");
        tagged.abort();
        untagged.run(new Work(250));
      }
      recording.stop();
      recording.dump(file);
    }

    assertThat(Profile.report(file, null))
        .containsPattern("% +\"GET /a\" +dev.ambit.AttributionTest.Work.run")
        .contains("\"GET /b\"");
    assertThat(Profile.report(file, "tenant")).contains("\"a&b=?c\"", "(no such tag)");
    assertThat(RecordingFile.readAllEvents(file))
        .filteredOn(event -> event.hasField("aborted") && event.getBoolean("aborted"))
        .singleElement()
        .satisfies(
            event -> {
              assertThat(event.getString("tags")).isEqualTo("tenant=a%26b%3D%0Ac");
              assertThat(event.getDuration("cpuTime")).isGreaterThan(Duration.ofMillis(250));
            });
  }

  @Test
  void aRecordingWithoutStaysIsRefusedWithTheSetting(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("plain.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      try (Operation unseen = Operation.start("unseen")) {
        unseen.run(this::noteScope);
      }
      recording.dump(file);
    }

    assertThatIOException()
        .isThrownBy(() -> Profile.report(file, null))
        .withMessageContaining("+dev.ambit.Stay#enabled=true");
  }
}
