package dev.ambit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ambit.engine.operations.OperationState;
import java.net.URLEncoder;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * Gives Flight Recorder one event for each operation and, if asked, one for each thread's stay in
 * one. Loading an event class starts JFR's machinery, so it waits until something else has; the
 * only class needed to ask is {@code FlightRecorder}.
 */
final class FlightRecording {
  static final String OPERATION = "dev.ambit.Operation";
  static final String STAY = "dev.ambit.Stay";

  private static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private FlightRecording() {}

  static void started(Operation operation) {
    if (AVAILABLE && FlightRecorder.isInitialized()) {
      OperationEvent.record(operation);
      Stays.followSettings();
    }
  }

  /** What both events say of their operation. */
  @Category("Ambit")
  @StackTrace(false)
  abstract static class AmbitEvent extends Event {
    @Label("Name")
    String name = "";

    @Label("Operation Id")
    long operationId;

    @Label("Tags")
    @Description("Encoded as in the query of a URL")
    String tags = "";

    final void commitFor(Operation operation) {
      end();
      if (shouldCommit()) {
        name = operation.name();
        operationId = ((OperationState) operation.state).extras().id;
        tags =
            operation.tags().entrySet().stream()
                .map(tag -> encode(tag.getKey()) + "=" + encode(tag.getValue()))
                .collect(joining("&"));
        commit();
      }
    }
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  @Name(OPERATION)
  @Label("Operation")
  @Description("An Ambit operation, from its start until its services were closed")
  static final class OperationEvent extends AmbitEvent {
    @Label("Cancelled")
    boolean cancelled;

    @Label("Aborted")
    boolean aborted;

    @Label("CPU Time")
    @Description("Zero unless usage is metered")
    @Timespan
    long cpuTime;

    @Label("Allocated")
    @Description("Zero unless usage is metered")
    @DataAmount
    long allocatedBytes;

    static void record(Operation operation) {
      OperationEvent event = new OperationEvent();
      if (event.isEnabled()) {
        event.begin();
        Scope.getRootScope()
            .run(() -> operation.whenEnded().thenRun(() -> event.finish(operation)));
      }
    }

    private void finish(Operation operation) {
      Operation.Usage usage = operation.usage();
      cancelled = operation.isCancelled();
      aborted = operation.isAborted();
      cpuTime = usage.cpuTime().toNanos();
      allocatedBytes = usage.allocatedBytes();
      commitFor(operation);
    }
  }

  @Name(STAY)
  @Label("Stay")
  @Description("A stretch of time that a thread spent in an Ambit operation")
  @Enabled(false)
  static final class StayEvent extends AmbitEvent {}

  /** Listens for changes of scope only while some recording wants stays. */
  private static final class Stays implements Scope.Listener {
    private static final EventType TYPE = EventType.getEventType(StayEvent.class);

    /** Written under the class's lock. */
    private static volatile @Nullable Registration listening;

    @SuppressWarnings(
        "ThreadLocalUsage") // A stay left open by an earlier recording must not count.
    private final ThreadLocal<@Nullable StayEvent> open = new ThreadLocal<>();

    static void followSettings() {
      if (TYPE.isEnabled() != (listening != null)) {
        synchronized (Stays.class) {
          Registration old = listening;
          if (old == null) {
            listening = Scope.onChange(new Stays());
          } else if (!TYPE.isEnabled()) {
            old.close();
            listening = null;
          }
        }
      }
    }

    @Override
    public void changed(Scope entered, Scope left) {
      Operation from = Operation.of(left);
      Operation to = Operation.of(entered);
      if (from == to) {
        return;
      }
      StayEvent ending = open.get();
      if (ending != null && from != null) {
        ending.commitFor(from);
      }
      if (to == null) {
        open.remove();
      } else {
        StayEvent beginning = new StayEvent();
        beginning.begin();
        open.set(beginning);
      }
    }
  }
}
