package dev.ambit.benchmarks.report;

import dev.ambit.Scope;
import dev.ambit.benchmarks.Hello;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The time from launch to exit of the smallest program. The subjects take turns. */
final class StartupSection {
  private StartupSection() {}

  static void hello(Session session, Sheet sheet) throws IOException, InterruptedException {
    String classPath = Jvm.join(List.of(Jvm.locationOf(Hello.class), Jvm.locationOf(Scope.class)));
    String main = Hello.class.getName();
    sheet.table(
        "JDK",
        "Program",
        "No agent",
        "Ambit",
        "Ambit, making a scope",
        "TTL",
        "Added time against TTL's");
    for (Jdk jdk : session.jdks()) {
      for (String program : List.of("line", "pool")) {
        List<Figure> times =
            inTurns(
                session.quick() ? 3 : 15,
                Subject.NOTHING.command(jdk, "-cp", classPath, main, program),
                Subject.ROOT.command(jdk, "-cp", classPath, main, program),
                Subject.ROOT.command(jdk, "-cp", classPath, main, program, "scope"),
                Subject.TTL_AGENT.command(jdk, "-cp", classPath, main, program));
        double none = times.get(0).median();
        sheet.row(
            jdk.version(),
            program.equals("line") ? "Prints a line" : "Prints it from a pool",
            times.get(0),
            times.get(1),
            times.get(2),
            times.get(3),
            Sheet.change(times.get(1).median() - none, times.get(3).median() - none, 0));
      }
    }
  }

  /** The sample application, up to the point at which it would begin to serve. */
  static void springBoot(Session session, Sheet sheet) throws IOException, InterruptedException {
    String jar =
        Jvm.projectRoot()
            .resolve("samples/spring-boot/target/ambit-sample-spring-boot-tomcat.jar")
            .toString();
    String exit = "-Dspring.context.exit=onRefresh";
    List<Figure> times =
        inTurns(
            session.quick() ? 1 : 5,
            Subject.NOTHING.command(Jdk.current(), exit, "-jar", jar, "--ambit.enabled=false"),
            Subject.ROOT.command(Jdk.current(), exit, "-jar", jar));
    sheet.table("No agent", "Ambit's agent and starter", "Added");
    sheet.row(
        times.get(0), times.get(1), Sheet.change(times.get(1).median(), times.get(0).median(), 5));
  }

  private static List<Figure> inTurns(int rounds, ProcessBuilder... commands)
      throws IOException, InterruptedException {
    List<List<Double>> samples =
        Stream.of(commands).<List<Double>>map(unused -> new ArrayList<>()).toList();
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < commands.length; i++) {
        long start = System.nanoTime();
        if (commands[i].redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() != 0) {
          throw new IllegalStateException("Failed: " + commands[i].command());
        }
        samples.get(i).add((System.nanoTime() - start) / 1e6);
      }
    }
    return samples.stream().map(times -> Figure.of(times, 0)).toList();
  }
}
