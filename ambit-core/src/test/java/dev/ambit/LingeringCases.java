package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Needs {@code -Dambit.lingerWarningSeconds=1}. */
class LingeringCases extends CoreFixture {
  @Test
  void anOperationThatStaysHeldLogsOneWarningThatNamesItsHolders() throws Exception {
    CompletableFuture<String> work = new CompletableFuture<>();
    ExecutorService pool = Scope.propagating(owned(Executors.newSingleThreadExecutor()));
    Operation open = Operation.start("open");
    Operation slow = Operation.start("slow\nforged line");
    slow.holdUntil(work);
    slow.scope().run(() -> pool.execute(work::join));

    slow.close();

    assertThat(nextWarning().getMessage())
        .contains("slow", "holdUntil", "1 queued or running", "getRootScope")
        .doesNotContain("\n");

    // A later operation's warning shows that the first had time to be repeated, and was not.
    open.holdUntil(work);
    open.close();
    assertThat(nextWarning().getMessage()).contains("\"open\"");

    work.complete("done");
    awaitEnd(slow);
  }
}
