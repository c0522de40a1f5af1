package dev.ambit.stress.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rules, as a single-threaded interpreter that says what each read must give. */
final class Model {
  private record ModelScope(int id, int startingValue, int inherited) {}

  /** Where some code is: its scope, and its own task value. */
  private static final class Task {
    final ModelScope scope;
    int value;

    Task(ModelScope scope, int value) {
      this.scope = scope;
      this.value = value;
    }

    Task copy() {
      return new Task(scope, value);
    }
  }

  private final Map<Integer, Seen> reads = new TreeMap<>();

  private Model() {}

  static Map<Integer, Seen> predict(List<Step> program) {
    Model model = new Model();
    model.run(program, new Task(given(0), 0));
    return model.reads;
  }

  /** Each of the program's operations has its own number as its inheritable value. */
  private static ModelScope given(int number) {
    return new ModelScope(number, 0, number);
  }

  /** Entering the current scope changes nothing; any other begins at its starting value. */
  private static Task enter(ModelScope scope, Task caller) {
    return scope.id == caller.scope.id ? caller : new Task(scope, scope.startingValue);
  }

  private void run(List<Step> steps, Task task) {
    for (Step step : steps) {
      if (step instanceof Step.Read read) {
        reads.put(read.id(), new Seen(task.scope.id, task.value, task.scope.inherited));
      } else if (step instanceof Step.Write write && task.scope.id != 0) {
        task.value = write.value();
      } else if (step instanceof Step.Visit visit) {
        ModelScope scope =
            visit.scope() == Step.NEW_SCOPE
                ? new ModelScope(visit.id(), task.value, task.scope.inherited)
                : given(visit.scope());
        Task inside = enter(scope, task);
        run(visit.body(), visit.how() == Step.Entering.BIND ? inside.copy() : inside);
      } else if (step instanceof Step.HandOff handOff) {
        boolean shared = handOff.route().leadsToRoot();
        run(handOff.body(), shared ? new Task(given(0), 0) : task.copy());
      } else if (step instanceof Step.Coroutine coroutine) {
        Task inside = task.copy();
        for (int i = 0; i < coroutine.parts().size(); i++) {
          inside = i == coroutine.entersAt() ? enter(given(coroutine.entered()), inside) : inside;
          run(coroutine.parts().get(i), inside);
        }
      }
    }
  }
}
