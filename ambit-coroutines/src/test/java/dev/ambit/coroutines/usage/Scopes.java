package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** Two scopes and a log, for cases that say who ran where. Each case must end in the root. */
abstract class Scopes {
  final Scope a = new Scope();
  final Scope b = new Scope();
  final List<String> log = Collections.synchronizedList(new ArrayList<>());

  @AfterEach
  final void endsInTheRoot() {
    assertThat(where()).isEqualTo("root");
  }

  final String where() {
    return nameOf(Scope.getCurrent());
  }

  final String nameOf(Scope scope) {
    return scope == a ? "A" : scope == b ? "B" : scope == Scope.getRootScope() ? "root" : "other";
  }

  final void note(Object event) {
    log.add(event + " in " + where());
  }

  static <T> T onAnotherThread(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task.get(60, TimeUnit.SECONDS);
  }
}
