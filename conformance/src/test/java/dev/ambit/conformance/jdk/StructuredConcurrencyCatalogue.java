package dev.ambit.conformance.jdk;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.testing.Jdk;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** {@code StructuredTaskScope}, by reflection: it is a preview, and differs between versions. */
public final class StructuredConcurrencyCatalogue implements Catalogue {
  private static final String TYPE = "java.util.concurrent.StructuredTaskScope";

  @Override
  public int minimumJdk() {
    return 21;
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("--enable-preview");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "virtual subtasks",
        stage -> turn -> forkAndJoin(stage, Thread.ofVirtual().factory(), turn.probe(2)));
    scenarios.add(
        "platform subtasks",
        stage -> turn -> forkAndJoin(stage, Executors.defaultThreadFactory(), turn.probe(2)));
    scenarios.add(
        "daemon subtasks",
        stage -> turn -> forkAndJoin(stage, InfrastructureCatalogue::daemon, turn.probe(2)));
    scenarios.add(
        "subtasks of subtasks",
        stage ->
            turn -> {
              ThreadFactory virtual = Thread.ofVirtual().factory();
              Probe probe = turn.probe(4);
              forkAndJoin(stage, virtual, () -> forkAndJoin(stage, virtual, probe));
            });
  }

  private static void forkAndJoin(Stage stage, ThreadFactory factory, Runnable subtask) {
    try (AutoCloseable scope = stage.keep(open(factory))) {
      Method fork = Class.forName(TYPE).getMethod("fork", Callable.class);
      for (int i = 0; i < 2; i++) {
        stage.keep(fork.invoke(scope, Executors.callable(stage.subject().wrap(subtask))));
      }
      Class.forName(TYPE).getMethod("join").invoke(scope);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private static AutoCloseable open(ThreadFactory factory) throws ReflectiveOperationException {
    Class<?> type = Class.forName(TYPE);
    if (!type.isInterface()) {
      return (AutoCloseable)
          type.getConstructor(String.class, ThreadFactory.class).newInstance("scope", factory);
    }
    Class<?> joiner = Class.forName(TYPE + "$Joiner");
    Method withFactory =
        Class.forName(TYPE + "$Configuration").getMethod("withThreadFactory", ThreadFactory.class);
    UnaryOperator<Object> configure =
        defaults -> {
          try {
            return withFactory.invoke(defaults, factory);
          } catch (ReflectiveOperationException e) {
            throw new LinkageError("StructuredTaskScope has changed", e);
          }
        };
    Object allMustSucceed = joiner.getMethod("awaitAllSuccessfulOrThrow").invoke(null);
    return (AutoCloseable)
        type.getMethod("open", joiner, Function.class).invoke(null, allMustSucceed, configure);
  }
}
