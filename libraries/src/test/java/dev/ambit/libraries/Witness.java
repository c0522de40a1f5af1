package dev.ambit.libraries;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Judges a library's callback whose owner is debatable: it may run as the operation that caused it
 * or in the root, and never as another. Thread-safe.
 *
 * <p>Operations send strings through the library, and the callback hands them to {@link #see}. No
 * task or queue of the test's takes part, since Ambit could follow it and so hide a fault.
 */
public final class Witness {
  /** Passes a message to the library. */
  @FunctionalInterface
  public interface Sender {
    void send(String message) throws Exception;
  }

  private record Expected(Probe own, CountDownLatch seen, CountDownLatch mayReturn) {}

  private static final CountDownLatch OPEN = new CountDownLatch(0);

  private final Stage stage;
  private final Map<String, Expected> expected = new ConcurrentHashMap<>();
  private final AtomicInteger serial = new AtomicInteger();
  private volatile @Nullable String latest;

  public Witness(Stage stage) {
    this.stage = stage;
  }

  /** Judges the calling code as the receiver of a message. */
  public void see(String message) {
    Expected it = expectationOf(message);
    if (stage.subject().whoAmI() != null) {
      it.own().run();
    }
    it.seen().countDown();
    Waits.await(it.mayReturn());
  }

  /** For a callback that gets no message, such as a poller's: it serves the latest sender. */
  public void seeLatest() {
    String message = latest;
    if (message != null) {
      see(message);
    }
  }

  /** Each turn sends a message and waits for it. Then, while it is still open, another does. */
  public Script oneByOne(Sender sender) {
    Script send = turn -> sendAndAwait(sender, expect(turn, OPEN));
    return turn -> {
      send.play(turn);
      turn.asOther(send);
    };
  }

  /**
   * Each turn keeps the receiver busy with one message, while another operation and then the turn
   * itself send more. So several operations' messages are certain to be queued at once.
   */
  public Script queued(Sender sender) {
    return turn -> {
      CountDownLatch allSent = new CountDownLatch(1);
      try {
        sendAndAwait(sender, expect(turn, allSent));
        turn.asOther(other -> sender.send(expect(other)));
        sender.send(expect(turn));
      } finally {
        allSent.countDown();
      }
    };
  }

  /** Returns a new message, which must be seen once the turn is over, if not before. */
  public String expect(Turn turn) {
    String message = expect(turn, OPEN);
    turn.afterwards(() -> Waits.await(expectationOf(message).seen()));
    return message;
  }

  private String expect(Turn turn, CountDownLatch mayReturn) {
    String message = "m" + serial.incrementAndGet();
    expected.put(message, new Expected(turn.probe(0), new CountDownLatch(1), mayReturn));
    latest = message;
    return message;
  }

  private void sendAndAwait(Sender sender, String message) throws Exception {
    sender.send(message);
    Waits.await(expectationOf(message).seen());
  }

  private Expected expectationOf(String message) {
    Expected it = expected.get(message);
    if (it == null) {
      stage.check(false, "Nobody sent " + message);
      throw new AssertionError("Nobody sent " + message);
    }
    return it;
  }
}
