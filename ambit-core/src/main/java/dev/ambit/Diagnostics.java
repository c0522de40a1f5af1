package dev.ambit;

import dev.ambit.engine.Host;
import dev.ambit.engine.operations.Holders;
import dev.ambit.engine.operations.LiveOperations;
import dev.ambit.engine.operations.OperationState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Shows what is running. See also {@link Trace}, and the Flight Recorder event {@code
 * dev.ambit.Operation}, which needs no set-up.
 *
 * <p>Any thread may use any method. Under the agent the answers cover the whole JVM; without it,
 * the operations of this copy of the core.
 */
public final class Diagnostics {
  static {
    Host.link(Host.LINKAGE);
  }

  private Diagnostics() {}

  /**
   * Describes the operations that have not ended, oldest first. They keep running meanwhile, so
   * each is seen at a slightly different moment. This looks at every thread and every operation
   * once: it is for people, and {@link #startedCount()} is for meters.
   */
  public static List<LiveOperation> liveOperations() {
    long now = System.nanoTime();
    List<LiveOperation> live = new ArrayList<>();
    Map<OperationState, List<Thread>> threads = Host.INSTANCE.threadsByOperation();
    for (OperationState operation : LiveOperations.snapshot()) {
      State state =
          operation.hasEnded() ? State.ENDING : operation.isClosed() ? State.HELD : State.OPEN;
      Holders holders = new Holders(operation, threads);
      live.add(
          new LiveOperation(
              operation.name,
              Duration.ofNanos(Math.max(0, now - operation.startNanos)),
              state,
              operation.isCancelled(),
              holders.threads(),
              holders.describe(),
              operation.tags()));
    }
    live.sort(Comparator.comparing(LiveOperation::age).reversed());
    return List.copyOf(live);
  }

  /**
   * Returns the live threads that began in some scope but were given to the root because they serve
   * everyone, each with the reason in words. Look here when a thread of your own has lost its
   * scope; {@link Scope#bind(Runnable)} keeps it. Empty without the agent. Looks at every thread.
   */
  public static Map<Thread, String> sharedThreads() {
    return Map.copyOf(Host.INSTANCE.sharedThreads());
  }

  /** Returns how many operations have started. Takes constant time and no lock. */
  public static long startedCount() {
    return LiveOperations.startedCount();
  }

  /**
   * Returns how many operations have ended. One that its owner never closes never does. Read this
   * before {@link #startedCount()}, and the difference is never negative.
   */
  public static long endedCount() {
    return LiveOperations.endedCount();
  }

  /**
   * Registers an {@link OperationsMXBean} with the platform's MBean server as {@code
   * dev.ambit:type=Operations}, until every registration has been closed. If another copy of the
   * core has that name, its bean stays. Needs the module {@code java.management}.
   *
   * @throws IllegalStateException if that module is absent
   */
  public static Registration registerMBean() {
    requireModule("java.management", "JMX");
    return OperationsBean.register();
  }

  /**
   * Counts what each operation uses, for {@link Operation#usage()}, until every registration has
   * been closed. Meanwhile a thread reads its processor time and allocated bytes whenever it enters
   * or leaves an operation, which takes a system call. Needs the module {@code jdk.management}.
   *
   * @throws IllegalStateException if that module is absent
   */
  public static Registration meterUsage() {
    requireModule("jdk.management", "Metering");
    return ThreadCounters.startMetering();
  }

  private static void requireModule(String module, String feature) {
    if (ModuleLayer.boot().findModule(module).isEmpty()) {
      throw new IllegalStateException(
          feature + " needs the module " + module + ". Start the JVM with --add-modules " + module);
    }
  }

  /** How far an operation has come. */
  public enum State {
    /** Its owner has not closed it. */
    OPEN,
    /** Its owner has closed it, and other work holds it. */
    HELD,
    /** Its services are being closed. */
    ENDING
  }

  /**
   * An operation at one moment. It does not refer to the operation or its scope.
   *
   * @param name the name that it was started with
   * @param age the time since then
   * @param state how far it has come
   * @param cancelled whether it was cancelled
   * @param threads its own running threads and the others now in it; empty without the agent
   * @param holders what holds it apart from its owner, in words
   * @param tags its tags, in the order of their keys
   */
  public record LiveOperation(
      String name,
      Duration age,
      State state,
      boolean cancelled,
      List<Thread> threads,
      String holders,
      Map<String, String> tags) {
    /** Copies the threads and the tags. */
    public LiveOperation {
      threads = List.copyOf(threads);
      tags = Collections.unmodifiableMap(new TreeMap<>(tags));
    }
  }
}
