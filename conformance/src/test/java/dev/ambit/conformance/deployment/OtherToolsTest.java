package dev.ambit.conformance.deployment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.app.Main;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;

class OtherToolsTest extends Deployment {
  private static Stream<Jvm> inBothOrders(Jvm jvm, String otherAgent) {
    return Stream.of(jvm.withAgent().options(otherAgent), jvm.options(otherAgent).withAgent());
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void besideTheOpenTelemetryAgent(Jdk jdk) {
    Jvm jvm =
        jvm(jdk)
            .options(
                "-Xshare:off",
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.javaagent.logging=none");

    inBothOrders(jvm, "-javaagent:" + Archives.tool("opentelemetry-javaagent"))
        .forEach(both -> assertFollows(both.run(Main.class)));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void besideJacoco(Jdk jdk) {
    Path data = directory.resolve("jacoco.exec");
    String jacoco =
        "-javaagent:" + Archives.tool("org.jacoco.agent") + "=append=false,destfile=" + data;

    inBothOrders(jvm(jdk), jacoco)
        .forEach(
            both -> {
              assertWorks(both.run(Main.class));
              assertThat(data).content(ISO_8859_1).contains("example/app/Main");
            });
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void besideMockitosInlineMockMaker(Jdk jdk) {
    inBothOrders(Jvm.on(jdk).options("-Xshare:off"), "-javaagent:" + Jvm.locationOf(Mockito.class))
        .forEach(both -> assertFollows(both.run(MockingMain.class)));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void underADebuggerThatStopsAndSwapsCode(Jdk jdk) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> settings = connector.defaultArguments();
    settings.get("localAddress").setValue("127.0.0.1");
    settings.get("timeout").setValue("120000");
    String port = connector.startListening(settings).replaceFirst(".*:", "");
    try {
      Jvm jvm = jvm(jdk).options("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port);
      FutureTask<Jvm.Result> run = new FutureTask<>(() -> jvm.withAgent().run(Main.class));
      new Thread(run).start();

      List<String> stoppedIn = debug(connector.accept(settings));

      assertWorks(run.get());
      assertThat(stoppedIn).hasSize(12).contains("runWorker", "doExec", "postComplete");
    } finally {
      connector.stopListening(settings);
    }
  }

  /** Stops at each read of the user, and returns the hooked method that it was called from. */
  private static List<String> debug(VirtualMachine vm) throws Exception {
    EventRequestManager requests = vm.eventRequestManager();
    ClassPrepareRequest loading = requests.createClassPrepareRequest();
    loading.addClassFilter(Main.class.getName());
    loading.enable();
    byte[] scopeLocal = Archives.read(Archives.CORE).get("dev/ambit/ScopeLocal.class");
    List<String> callers = new ArrayList<>();
    while (true) {
      EventSet events = vm.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          requests
              .createBreakpointRequest(
                  loaded.referenceType().methodsByName("readUser").get(0).location())
              .enable();
        } else if (event instanceof BreakpointEvent stop) {
          callers.add(
              stop.thread().frames().stream()
                  .map(frame -> frame.location().method().name())
                  .filter(Set.of("runWorker", "doExec", "postComplete")::contains)
                  .findFirst()
                  .orElse("run"));
          vm.redefineClasses(Map.of(vm.classesByName("dev.ambit.ScopeLocal").get(0), scopeLocal));
        } else if (event instanceof VMDisconnectEvent) {
          return callers;
        }
      }
      events.resume();
    }
  }
}
