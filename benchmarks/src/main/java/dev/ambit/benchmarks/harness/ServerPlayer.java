package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.servers.GrpcService;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A server, and the client in this JVM that keeps it busy during its turns. */
final class ServerPlayer implements Player {
  private static final Duration TURN = Duration.ofMillis(200);
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int MOST_PAUSES = 100;
  private static final int CPU = 0;
  private static final int BYTES = 1;
  private static final int COMPILING = 2;

  /** Several times the number of calls after which HotSpot optimises a method. */
  private static final int LEAST_WARM_UP_REQUESTS = 60_000;

  private static final int MOST_WARM_UP_TURNS = 60;
  private static final int TURNS_WITHOUT_COMPILING = 3;

  private final Fork jvm;
  private final Class<?> service;
  private final boolean smoke;
  private @Nullable Load load;

  ServerPlayer(Subject subject, Class<?> service, boolean smoke) throws IOException {
    jvm = new Fork(subject.withSteadyHeap().command(service));
    this.service = service;
    this.smoke = smoke;
  }

  /** Load starves the compiler, so it gets a pause after each turn, until it has caught up. */
  @Override
  public void prepare() throws IOException, InterruptedException {
    int port = (int) jvm.answer()[0];
    load = service == GrpcService.class ? new GrpcLoad(port) : new HttpLoad(port);
    long requests = 0;
    for (int turn = 0, calm = 0;
        !smoke && turn < MOST_WARM_UP_TURNS && calm < TURNS_WITHOUT_COMPILING;
        turn++) {
      long compiling = jvm.ask()[COMPILING];
      requests += load.apply(TURN);
      boolean compiled = awaitIdle()[COMPILING] - compiling > TURN.toMillis() / 10;
      calm = compiled || requests < LEAST_WARM_UP_REQUESTS ? 0 : calm + 1;
    }
  }

  private long[] awaitIdle() throws IOException, InterruptedException {
    long[] before;
    long[] after = jvm.ask();
    int pauses = 0;
    do {
      before = after;
      Thread.sleep(PAUSE);
      after = jvm.ask();
    } while (after[CPU] != before[CPU] && ++pauses < MOST_PAUSES);
    return after;
  }

  @Override
  public Turn play() throws IOException, InterruptedException {
    long[] before = jvm.ask();
    long start = System.nanoTime();
    double requests = (double) Objects.requireNonNull(load).apply(TURN);
    long elapsed = System.nanoTime() - start;
    long[] after = jvm.ask();
    return new Turn(
        elapsed / requests,
        (after[CPU] - before[CPU]) / requests,
        (after[BYTES] - before[BYTES]) / requests);
  }

  @Override
  public void close() {
    if (load != null) {
      load.close();
    }
    jvm.close();
  }
}
