package com.example.depot;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import dev.ambit.spring.AmbitAutoConfiguration;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.beans.BeansException;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ClassUtils;

/**
 * Sends 200 messages through one listener container. Their background work waits until all have
 * been delivered, and then reads the MDC and a request bean. Every tenth message fails once.
 *
 * <p>Lines that begin with SAME must not depend on Ambit. Those with PROMISED do.
 */
abstract class Depot {
  static final int MESSAGES = 200;
  private static final boolean AMBIT = ClassUtils.isPresent("dev.ambit.Scope", null);

  final String queue;
  final ObservationRegistry observations = ObservationRegistry.create();

  /** Completes once every message has been delivered. */
  final CompletableFuture<Boolean> allDelivered = new CompletableFuture<>();

  final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
  private final ExecutorService pool = Executors.newFixedThreadPool(4);
  private final CompletableFuture<Boolean> gate = new CompletableFuture<>();
  private final Map<String, Integer> attempts = new ConcurrentHashMap<>();
  private final Queue<String> journal = new ConcurrentLinkedQueue<>();
  private final Semaphore firstDeliveries = new Semaphore(0);
  private final Semaphore readings = new Semaphore(0);
  private final AtomicInteger right = new AtomicInteger();
  private final AtomicInteger lost = new AtomicInteger();
  private final AtomicInteger wrong = new AtomicInteger();
  private final AtomicInteger destroyed = new AtomicInteger();
  private final Queue<CompletableFuture<?>> ends = new ConcurrentLinkedQueue<>();
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  /** A request bean. */
  final class Parcel implements AutoCloseable {
    volatile @Nullable String label;

    @Override
    public void close() {
      label = null;
      destroyed.incrementAndGet();
    }
  }

  Depot(String queue) {
    this.queue = queue;
    observations.observationConfig().observationHandler(any -> true);
  }

  abstract void send(String id);

  /** Returns a container that has not started. */
  abstract Lifecycle container() throws Exception;

  /** Closes the container's consumers, and returns a message that is still on the queue. */
  abstract @Nullable Object closeAndPoll(Lifecycle container) throws Exception;

  /** Labels the delivery, which must have begun clean, and returns the label. */
  final String begin(String id, boolean redelivered) {
    int attempt = attempts.merge(id, 1, Integer::sum);
    String label = id + "/" + attempt;
    boolean observed = observations.getCurrentObservation() != null;
    journal.add(label + " redelivered=" + redelivered + " observed=" + observed);
    if (MDC.get("label") != null || parcel().label != null) {
      wrong.incrementAndGet();
    }
    MDC.put("label", label);
    parcel().label = label;
    if (AMBIT) {
      watchOperation();
    }
    if (attempt == 1) {
      firstDeliveries.release();
    }
    return label;
  }

  private void watchOperation() {
    Operation operation = Operation.getCurrent().orElseThrow();
    names.add(operation.name());
    ends.add(operation.whenEnded().toCompletableFuture());
  }

  /** Leaves three readings for later. */
  final void fanOut(String label) {
    Runnable late =
        () -> {
          gate.join();
          read(label);
        };
    var unused = allDelivered.thenRun(() -> read(label));
    pool.execute(late);
    new Thread(late).start();
  }

  static void failEveryTenthOnce(String label) {
    if (label.endsWith("0/1")) {
      throw new IllegalStateException(label);
    }
  }

  /** Makes one reading. */
  final void handle(Throwable failure) {
    String label = String.valueOf(NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
    journal.add(label + " handled " + failure.getClass().getSimpleName());
    read(label);
  }

  final void read(String label) {
    for (String seen : new String[] {MDC.get("label"), parcel().label}) {
      (seen == null ? lost : seen.equals(label) ? right : wrong).incrementAndGet();
    }
    readings.release();
  }

  /** Returns the request bean, or a blank where there is none. */
  private Parcel parcel() {
    try {
      return context.getBean(Parcel.class);
    } catch (IllegalStateException | BeansException none) {
      return new Parcel();
    }
  }

  final void run(int expectedReadings) throws Exception {
    if (AMBIT) {
      context.register(AmbitAutoConfiguration.class);
    }
    context.registerBean(Parcel.class, Parcel::new, bean -> bean.setScope("request"));
    context.registerBean(ObservationRegistry.class, () -> observations);
    context.refresh();
    for (int id = 0; id < MESSAGES; id++) {
      send(Integer.toString(id));
    }
    Lifecycle container = container();
    start(container);
    await(firstDeliveries, MESSAGES);
    int destroyedEarly = destroyed.get();
    allDelivered.complete(true);
    gate.complete(true);
    await(readings, expectedReadings);

    // The container still runs, so an operation that one of its threads holds would not end.
    CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new)).get(60, SECONDS);
    List<?> open = AMBIT ? Diagnostics.liveOperations() : List.of();
    container.stop();
    journal.add("left on the queue: " + closeAndPoll(container));
    pool.shutdown();
    context.close();

    journal.stream().sorted().forEach(line -> System.out.println("SAME " + queue + " " + line));
    System.out.printf(
        "PROMISED %s: %s right, %s lost, %s wrong, %s destroyed, %s early, open %s, named %s%n",
        queue, right, lost, wrong, destroyed, destroyedEarly, open, new TreeSet<>(names));
  }

  /** With Ambit a request starts the container, and must be able to end. */
  private void start(Lifecycle container) {
    if (!AMBIT) {
      container.start();
      return;
    }
    try (Operation request = Operation.start("request")) {
      ends.add(request.whenEnded().toCompletableFuture());
      request.scope().run(container::start);
    }
  }

  private void await(Semaphore events, int count) throws InterruptedException {
    if (!events.tryAcquire(count, 60, SECONDS)) {
      throw new AssertionError(queue + ": only " + events.availablePermits() + " of " + count);
    }
  }

  /** What a main method does. */
  interface Runs {
    void run() throws Exception;
  }

  /** Exits even after a failure, which leaves threads of the broker and the container behind. */
  static void exitAfter(Runs runs) {
    try {
      runs.run();
      System.exit(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }
}
