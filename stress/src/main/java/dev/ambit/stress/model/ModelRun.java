package dev.ambit.stress.model;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Checks a number of programs against the model. The arguments are that number and the first seed.
 */
public final class ModelRun {
  private static volatile long running;

  private ModelRun() {}

  public static void main(String[] arguments) {
    long programs = Long.parseLong(arguments[0]);
    long first = arguments.length > 1 ? Long.parseLong(arguments[1]) : 0;
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          if (!(failure instanceof Execution.Planned)) {
            System.err.println("Seed " + running + " threw.");
            failure.printStackTrace();
            Runtime.getRuntime().halt(2);
          }
        });
    Routes routes = new Routes();
    long reads = 0;
    for (long seed = first; seed < first + programs; seed++) {
      running = seed;
      List<Step> program = ProgramMaker.make(seed);
      Map<Integer, Seen> expected = Model.predict(program);
      Object observed;
      try {
        observed = Execution.observe(program, routes);
      } catch (InterruptedException | ExecutionException | TimeoutException | RuntimeException e) {
        observed = e;
      }
      if (!expected.equals(observed)) {
        System.out.printf(
            "Seed %d differs from the model.%n%s%nExpected %s%nObserved %s%n",
            seed, program, expected, observed);
        System.exit(1);
      }
      reads += expected.size();
    }
    System.out.printf("%d programs and %d reads agree with the model.%n", programs, reads);
    System.exit(0);
  }
}
