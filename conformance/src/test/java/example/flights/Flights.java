package example.flights;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** A small library that keeps callbacks and tasks in collections of its own. */
public final class Flights {
  private final List<Listener> listeners = new ArrayList<>();
  private final Queue<Job> jobs = new PriorityQueue<>();

  /** Hears of a landing. */
  public interface Listener {
    void landed(String flight, long gate) throws IOException;
  }

  /** Work that the tower does in order. */
  public interface Job extends Comparable<Job> {
    void work();
  }

  public void await(String flight, Listener listener) {
    listeners.add(listener);
  }

  /** An overload that a rule about argument 1 does not mean. */
  public void await(String flight, String note) {}

  public boolean forget(Listener listener) {
    return listeners.remove(listener);
  }

  public void land(String flight) throws IOException {
    for (Listener listener : listeners) {
      listener.landed(flight, 7);
    }
  }

  public void sweep(Runnable housekeeping) {
    housekeeping.run();
  }

  public void submit(Job job, boolean refuse) {
    if (refuse) {
      throw new IllegalStateException("refused");
    }
    jobs.add(job);
  }

  public void work() {
    for (Job job; (job = jobs.poll()) != null; ) {
      job.work();
    }
  }

  public void clear() {
    jobs.clear();
  }

  /** Made for one caller. */
  public static final class Booking {
    public Booking() {}

    public void remind(Runnable body) {
      body.run();
    }

    public void finish(Runnable body) {
      body.run();
    }
  }
}
