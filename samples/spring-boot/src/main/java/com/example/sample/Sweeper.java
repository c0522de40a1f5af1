package com.example.sample;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

/** Scheduled jobs that never tidy up after themselves. Each works for its first three runs. */
@Component
class Sweeper {
  private final AtomicInteger delayedRuns = new AtomicInteger();
  private final AtomicInteger cronRuns = new AtomicInteger();
  private final ExecutorService pool;
  private final Witness witness;

  Sweeper(@Qualifier("pool") ExecutorService pool, Witness witness) {
    this.pool = pool;
    this.witness = witness;
  }

  @Scheduled(fixedDelay = 300)
  void afterADelay() {
    sweep("sweep-delay-", delayedRuns.incrementAndGet());
  }

  @Scheduled(cron = "* * * * * *")
  void eachSecond() {
    sweep("sweep-cron-", cronRuns.incrementAndGet());
  }

  private void sweep(String job, int run) {
    if (run > 3) {
      return;
    }
    String id = job + run;
    witness.record(id, "start");
    MDC.put("visit", id);
    SecurityContextHolder.getContext()
        .setAuthentication(UsernamePasswordAuthenticationToken.unauthenticated(id, ""));
    pool.execute(() -> witness.record(id, "pool"));
    if (run == 2) {
      throw new IllegalStateException("The second sweep always fails");
    }
  }
}
