package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Recognises the pool that runs virtual threads, whose own tasks must carry no scope. */
@InJavaBase
final class VirtualThreadScheduler {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final @Nullable Field FIELD = find();
  private static final @Nullable Object BASE = FIELD == null ? null : UNSAFE.staticFieldBase(FIELD);
  private static final long OFFSET = FIELD == null ? 0 : UNSAFE.staticFieldOffset(FIELD);

  private VirtualThreadScheduler() {}

  private static @Nullable Field find() {
    if (Runtime.version().feature() < 21) {
      return null;
    }
    try {
      return Class.forName("java.lang.VirtualThread", false, null)
          .getDeclaredField("DEFAULT_SCHEDULER");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("VirtualThread.DEFAULT_SCHEDULER", e);
    }
  }

  /** Reads the field directly, since a normal read would start the scheduler. */
  static boolean is(@Nullable Object pool) {
    return BASE != null && pool != null && pool == UNSAFE.getReference(BASE, OFFSET);
  }
}
