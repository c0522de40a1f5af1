package dev.ambit.agent.adoption;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ThreadLocal}'s methods call once anything is adopted.
 *
 * <p>The class is loaded before any agent, so it cannot gain a field. But each instance has a hash,
 * and those of 4,096 consecutive instances differ in their low bits. So one that is not adopted
 * nearly always learns so from one empty place in a constant array.
 */
@InJavaBase
public final class Diversions {
  private static final int MASK = (1 << 12) - 1;

  /** Each place is replaced whole, under the class's lock. */
  private static final @Nullable Bucket[] BUCKETS = new Bucket[MASK + 1];

  /** Its final field publishes the array safely. */
  @SuppressWarnings("ArrayRecordComponent") // Never written or compared.
  private record Bucket(Adopted[] members) {}

  private Diversions() {}

  public static boolean divertsGet(ThreadLocal<?> variable, int hash) {
    return BUCKETS[hash & MASK] != null && find(variable, hash) != null && inScope();
  }

  public static boolean divertsSet(ThreadLocal<?> variable, int hash) {
    return BUCKETS[hash & MASK] != null && divertsWrite(find(variable, hash), true);
  }

  public static boolean divertsRemove(ThreadLocal<?> variable, int hash) {
    return BUCKETS[hash & MASK] != null && divertsWrite(find(variable, hash), false);
  }

  private static boolean divertsWrite(@Nullable Adopted adopted, boolean sets) {
    if (adopted == null || inScope()) {
      return adopted != null;
    }
    RootValues.note(adopted, sets);
    return false;
  }

  public static @Nullable Object get(ThreadLocal<?> variable, int hash) {
    return Objects.requireNonNull(find(variable, hash)).read(variable);
  }

  public static void set(ThreadLocal<?> variable, int hash, @Nullable Object value) {
    Objects.requireNonNull(find(variable, hash)).write(value);
  }

  public static void remove(ThreadLocal<?> variable, int hash) {
    Objects.requireNonNull(find(variable, hash)).slot.set(null);
  }

  static boolean inScope() {
    return ScopeState.current() != ScopeState.ROOT;
  }

  static @Nullable Adopted find(ThreadLocal<?> variable, int hash) {
    Bucket bucket = BUCKETS[hash & MASK];
    if (bucket != null) {
      for (Adopted adopted : bucket.members) {
        if (adopted.refersTo(variable)) {
          return adopted;
        }
      }
    }
    return null;
  }

  /** Returns false, and changes nothing, if the thread local is diverted already. */
  static synchronized boolean add(ThreadLocal<?> variable, Adopted adopted) {
    if (find(variable, adopted.hash) != null) {
      return false;
    }
    Bucket old = BUCKETS[adopted.hash & MASK];
    Adopted[] members =
        old == null ? new Adopted[1] : Arrays.copyOf(old.members, old.members.length + 1);
    members[members.length - 1] = adopted;
    BUCKETS[adopted.hash & MASK] = new Bucket(members);
    return true;
  }

  static synchronized void forget(Adopted adopted) {
    Adopted[] others =
        Arrays.stream(Objects.requireNonNull(BUCKETS[adopted.hash & MASK]).members)
            .filter(member -> member != adopted)
            .toArray(Adopted[]::new);
    BUCKETS[adopted.hash & MASK] = others.length == 0 ? null : new Bucket(others);
  }
}
