package dev.ambit.conformance.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Needs {@code -Dambit.lingerWarningSeconds=1}. */
class WorkerLoopCases extends CoreFixture {
  @Test
  void aHandWrittenWorkerLoopIsReportedWithTheFix() throws Exception {
    CountDownLatch stop = new CountDownLatch(1);
    Operation first = Operation.start("first request");
    first.scope().run(() -> new Thread(() -> await(stop), "mail sender").start());
    first.scope().run(() -> owned(Executors.newFixedThreadPool(1)).execute(() -> await(stop)));

    first.close();

    assertThat(nextWarning().getMessage())
        .contains("first request", "thread \"mail sender\"", "pool-", "Scope.getRootScope().run");
    stop.countDown();
    awaitEnd(first);
  }
}
