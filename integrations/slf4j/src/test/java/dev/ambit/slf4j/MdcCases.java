package dev.ambit.slf4j;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What holds on each logging library. Without the agent the pool is a propagating one. */
class MdcCases {
  private static final Logger log = LoggerFactory.getLogger(MdcCases.class);

  private final ExecutorService pool = startedPool(2);

  private static ExecutorService startedPool(int threads) {
    ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(threads);
    pool.prestartAllCoreThreads();
    return Scope.isAgentActive() ? pool : Scope.propagating(pool);
  }

  @AfterEach
  void tidy() {
    pool.shutdownNow();
    MDC.clear();
  }

  @Test
  void aTaskLogsItsSubmittersTagsAfterTheSubmitterClearedThem() throws Exception {
    Scope request = new Scope();
    request.run(
        () -> {
          MDC.put("user", "ada");
          pool.execute(() -> log.info("sent the receipt")); // %X{user} is ada
          MDC.clear();
        });

    assertThat(awaitLines("sent the receipt", 1)).containsExactly("sent the receipt=ada");
  }

  @Test
  void clearingDoesNotReachWorkThatIsAlreadyRunning() throws Exception {
    CountDownLatch cleared = new CountDownLatch(1);
    String seen =
        new Scope()
            .call(
                () -> {
                  MDC.put("user", "ada");
                  Future<String> read =
                      pool.submit(() -> cleared.await(60, SECONDS) ? MDC.get("user") : "late");
                  MDC.clear();
                  cleared.countDown();
                  return read.get();
                });

    assertThat(seen).isEqualTo("ada");
  }

  @Test
  void siblingsKeepTheirOwnValues() throws Exception {
    CyclicBarrier bothWrote = new CyclicBarrier(2);
    List<String> seen = new ArrayList<>();
    new Scope()
        .call(
            () -> {
              MDC.put("step", "parent");
              List<Future<String>> reads = new ArrayList<>();
              for (String step : List.of("left", "right")) {
                reads.add(
                    pool.submit(
                        () -> {
                          MDC.put("step", step);
                          bothWrote.await(60, SECONDS);
                          return MDC.get("step");
                        }));
              }
              for (Future<String> read : reads) {
                seen.add(read.get());
              }
              return seen.add(MDC.get("step"));
            });

    assertThat(seen).containsExactly("left", "right", "parent");
  }

  @Test
  void aWorkersOwnKeysAreHiddenFromATaskAndComeBack() throws Exception {
    ExecutorService worker = startedPool(1);
    worker.submit(() -> MDC.put("worker", "own")).get();

    Map<String, String> inside =
        new Scope()
            .call(
                () -> {
                  MDC.put("user", "ada");
                  return worker.submit(MDC::getCopyOfContextMap).get();
                });

    assertThat(inside).isEqualTo(Map.of("user", "ada"));
    assertThat(worker.submit(MDC::getCopyOfContextMap).get()).isEqualTo(Map.of("worker", "own"));
    worker.shutdown();
  }

  @Test
  void nothingFollowsInTheRoot() throws Exception {
    MDC.put("user", "ada");

    assertThat(pool.submit(() -> MDC.get("user")).get()).isNull();
    assertThat(MDC.get("user")).isEqualTo("ada");
  }

  /** On Log4j, "ring" is an asynchronous logger and the other has an asynchronous appender. */
  @ParameterizedTest
  @ValueSource(strings = {"ring", "queue"})
  void asynchronousOutputHasTheTagsOfTheMomentOfLogging(String name) throws Exception {
    Logger logger = LoggerFactory.getLogger(name);
    for (int user = 0; user < 200; user++) {
      String id = Integer.toString(user);
      new Scope()
          .run(
              () -> {
                MDC.put("user", id);
                pool.execute(
                    () -> {
                      logger.info("{} {}", name, id);
                      MDC.put("user", "changed afterwards");
                    });
              });
    }

    assertThat(awaitLines(name, 200))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 200).mapToObj(id -> name + " " + id + "=" + id).toList());
  }

  @Test
  void aTaskPopsItsOwnCopyOfAStack() throws Exception {
    new Scope()
        .call(
            () -> {
              MDC.pushByKey("steps", "outer");
              MDC.pushByKey("steps", "inner");
              pool.submit(() -> MDC.popByKey("steps")).get();

              assertThat(MDC.popByKey("steps")).isEqualTo("inner");
              assertThat(MDC.getMDCAdapter().getCopyOfDequeByKey("steps")).containsExactly("outer");
              MDC.getMDCAdapter().clearDequeByKey("steps");
              assertThat(MDC.getMDCAdapter().getCopyOfDequeByKey("steps")).isEmpty();
              return null;
            });
  }

  @Test
  void behavesAsAMapUnderRandomWrites() {
    Random random = new Random(7);
    Map<String, String> model = new HashMap<>();
    for (int step = 0; step < 5_000; step++) {
      String key = "key" + random.nextInt(8);
      int action = random.nextInt(20);
      if (action < 11) {
        String value = action == 0 ? null : "value" + step;
        MDC.put(key, value);
        model.put(key, value);
      } else if (action < 18) {
        MDC.remove(key);
        model.remove(key);
      } else if (action < 19) {
        model.put(key, "replaced");
        MDC.setContextMap(model);
      } else {
        MDC.clear();
        model.clear();
      }
      Map<String, String> copy = MDC.getCopyOfContextMap();
      assertThat(copy == null ? Map.of() : copy).isEqualTo(model);
      assertThat(MDC.get(key)).isEqualTo(model.get(key));
    }
  }

  @Test
  void anIdleWorkerKeepsNoTag() {
    WeakReference<String> tag =
        new Scope()
            .call(
                () -> {
                  String value = "x".repeat(20);
                  MDC.put("user", value);
                  assertThat(CompletableFuture.supplyAsync(() -> MDC.get("user"), pool).join())
                      .isSameAs(value);
                  return new WeakReference<>(value);
                });

    Gc.awaitCollected(tag);
  }

  private static List<String> awaitLines(String prefix, int count) throws Exception {
    Path file = Path.of(System.getProperty("log.file"));
    while (true) {
      String written = Files.readString(file);
      List<String> lines = written.lines().filter(line -> line.startsWith(prefix)).toList();
      if (lines.size() >= count && written.endsWith("\n")) {
        return lines;
      }
      Thread.sleep(20); // An appender does not say when it has written.
    }
  }
}
