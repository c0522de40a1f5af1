package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Trace.Stay;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static Scope runOperation(String name) {
    try (Operation operation = Operation.start(name)) {
      operation.scope().run(() -> {});
      return operation.scope();
    }
  }

  @Test
  void recordsWhichThreadRanWhichScopeWhen() throws InterruptedException {
    try (Operation operation = Operation.start("job");
        Trace trace = Trace.start(10)) {
      operation.scope().run(() -> new Scope().run(() -> {}));
      Thread helper = new Thread(operation.scope().bind(() -> {}), "helper");
      helper.start();
      helper.join();
      new Scope().run(() -> {});

      List<Stay> stays = trace.stays();
      long id = stays.get(0).scopeId();
      assertThat(stays).extracting(Stay::operationId).containsExactly(id, id, id, id, 0L);
      assertThat(stays)
          .extracting(it -> it.scopeId() == id)
          .containsExactly(true, false, true, true, false);
      assertThat(stays.get(0).operationName()).isEqualTo("job");
      assertThat(stays.get(0).end()).isEqualTo(stays.get(1).start());
      assertThat(stays.get(3).threadName()).isEqualTo("helper");
      assertThat(stays.get(3).end()).isLessThanOrEqualTo(stays.get(4).start());
    }
  }

  @Test
  void keepsTheLatestStaysAndNoScope() {
    try (Trace trace = Trace.start(2)) {
      runOperation("a");
      runOperation("b");
      Gc.awaitCollected(new WeakReference<>(runOperation("c")));

      assertThat(trace.stays()).extracting(Stay::operationName).containsExactly("b", "c");
    }
  }

  @Test
  void endsAnOpenStayAtTheClose() {
    Trace trace = Trace.start(10);
    new Scope().run(trace::close);
    List<Stay> atClose = trace.stays();
    runOperation("too late");

    assertThat(atClose).hasSize(1).isEqualTo(trace.stays());
  }

  @Test
  void refusesACapacityOutOfRange() {
    assertThatThrownBy(() -> Trace.start(0)).hasMessageContaining("from 1 to");
    assertThatThrownBy(() -> Trace.start(Integer.MAX_VALUE)).hasMessageContaining("from 1 to");
  }
}
