package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of {@code LinkedTransferQueue}. A task that has to wait has its token in its node. One
 * that goes straight to a waiting taker goes as a {@link Parcel}, since no one else can see what is
 * in a taker's node. Only the queue's hooks touch this class.
 */
@InJavaBase
public final class TransferQueues {
  private static final String QUEUE = "java.util.concurrent.LinkedTransferQueue";
  private static final Attachment TOKEN = Attachment.on(QUEUE + "$DualNode", QUEUE + "$Node");

  private TransferQueues() {}

  /** Initialises this class, before any pool can have the queue. */
  public static void constructed() {}

  public static void nodeMade(Object node, @Nullable Object packed) {
    if (packed instanceof Parcel parcel) {
      TOKEN.set(node, parcel.token);
      parcel.inNode = true;
    }
  }

  /** Every way out of a node, by a taker, a removal or a giver that gives up, is this exchange. */
  public static void exchanged(Object node, @Nullable Object expected, @Nullable Object found) {
    swapped(node, expected == found);
  }

  public static void swapped(Object node, boolean succeeded) {
    if (succeeded) {
      Shift.leftQueue(TOKEN.take(node));
    }
  }

  /**
   * Takes what a transfer was given, and what it returns: a giver gets null if it found a taker.
   */
  public static @Nullable Object transferred(
      @Nullable Object given, @Nullable Object packed, @Nullable Object result) {
    if (given == null) {
      return Parcel.open(result);
    }
    Parcel.offered(packed, result == null);
    return result;
  }
}
