package dev.ambit.coroutines.usage;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.event.VMDeathEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.StepRequest;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A real debugger steps out of each {@code stopHere()}, and then over one line. */
class DebuggerTest {
  private final List<String> seen = new ArrayList<>();
  private int firstLine;

  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void seesLinesAndLocalsInAGeneratorAndStepsOverAFibersSuspend(Jdk jdk) throws Exception {
    ListeningConnector socket =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(connector -> connector.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = socket.defaultArguments();
    arguments.get("localAddress").setValue("127.0.0.1");
    arguments.get("timeout").setValue("60000");
    Process process = launch(jdk, socket.startListening(arguments));
    try {
      VirtualMachine debuggee = socket.accept(arguments);
      ClassPrepareRequest loading = debuggee.eventRequestManager().createClassPrepareRequest();
      loading.addClassFilter(Debuggee.class.getName());
      loading.enable();
      while (handle(requireNonNull(debuggee.eventQueue().remove(60_000), "The debuggee hangs"))) {
        debuggee.resume();
      }
    } finally {
      process.destroyForcibly();
      socket.stopListening(arguments);
    }
    List<String> inGenerator = List.of("+0: 1", "+1: 2");
    List<String> inFiber = jdk.version() < 21 ? List.of() : List.of("+0: 10", "+1: 17");
    assertThat(seen).isEqualTo(Stream.concat(inGenerator.stream(), inFiber.stream()).toList());
  }

  private static Process launch(Jdk jdk, String address) throws IOException {
    String port = address.substring(address.lastIndexOf(':'));
    return Jvm.on(jdk)
        .withAgent()
        .options("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + port)
        .command("-cp", Jvm.join(Jvm.currentClassPath()), Debuggee.class.getName())
        .start();
  }

  /** Returns whether the debuggee lives. */
  private boolean handle(EventSet events) throws Exception {
    for (Event event : events) {
      if (event instanceof ClassPrepareEvent loaded) {
        event
            .virtualMachine()
            .eventRequestManager()
            .createBreakpointRequest(
                loaded.referenceType().methodsByName("stopHere").get(0).location())
            .enable();
      } else if (event instanceof BreakpointEvent stop) {
        firstLine = 0;
        step(stop.thread(), StepRequest.STEP_OUT);
      } else if (event instanceof StepEvent stepped) {
        event.virtualMachine().eventRequestManager().deleteEventRequest(event.request());
        look(stepped.thread());
      } else if (event instanceof VMDeathEvent) {
        return false;
      }
    }
    return true;
  }

  private void look(ThreadReference thread) throws Exception {
    StackFrame frame = thread.frame(0);
    int line = frame.location().lineNumber();
    boolean first = firstLine == 0;
    firstLine = first ? line : firstLine;
    seen.add(
        "+" + (line - firstLine) + ": " + frame.getValue(frame.visibleVariableByName("count")));
    if (first) {
      step(thread, StepRequest.STEP_OVER);
    }
  }

  private static void step(ThreadReference thread, int depth) {
    thread
        .virtualMachine()
        .eventRequestManager()
        .createStepRequest(thread, StepRequest.STEP_LINE, depth)
        .enable();
  }
}
