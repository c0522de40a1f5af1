package dev.ambit.engine.operations;

/**
 * What one operation has used. Time in queues is the area under the number of waiting tasks, so no
 * task has to carry a timestamp.
 */
public final class Tally {
  // Guarded by this.
  private long cpuNanos;
  private long bytes;
  private long tasks;
  private long queuedNanos;
  private int waiting;
  private long waitingSince;

  /** The figures at one moment. */
  public record Sum(long cpuNanos, long bytes, long tasks, long queuedNanos) {}

  Tally() {}

  synchronized void addStay(long stayCpuNanos, long stayBytes) {
    cpuNanos += stayCpuNanos;
    bytes += stayBytes;
  }

  synchronized void addTask() {
    tasks++;
  }

  synchronized void addWaiting(int change) {
    long now = System.nanoTime();
    queuedNanos += waiting * (now - waitingSince);
    waitingSince = now;
    waiting += change;
  }

  synchronized Sum sum() {
    addWaiting(0);
    return new Sum(cpuNanos, bytes, tasks, queuedNanos);
  }
}
