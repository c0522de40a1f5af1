package dev.ambit;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/**
 * Gives Flight Recorder one event for each operation. Loading an event class starts JFR's
 * machinery, so it waits until something else has; the only class needed to ask is {@code
 * FlightRecorder}.
 */
final class FlightRecording {
  private static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private FlightRecording() {}

  static void started(Operation operation) {
    if (AVAILABLE && FlightRecorder.isInitialized()) {
      OperationEvent.record(operation);
    }
  }

  @Name("dev.ambit.Operation")
  @Label("Operation")
  @Description("An Ambit operation, from its start until its services were closed")
  @Category("Ambit")
  @StackTrace(false)
  static final class OperationEvent extends Event {
    @Label("Name")
    String name = "";

    @Label("Cancelled")
    boolean cancelled;

    static void record(Operation operation) {
      OperationEvent event = new OperationEvent();
      if (event.isEnabled()) {
        event.name = operation.name();
        event.begin();
        Scope.getRootScope()
            .run(() -> operation.whenEnded().thenRun(() -> event.finish(operation)));
      }
    }

    private void finish(Operation operation) {
      cancelled = operation.isCancelled();
      commit();
    }
  }
}
