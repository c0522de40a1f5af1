package dev.ambit.agent.adoption;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** The members of a thread local that only its own package, or its subclass, can name. */
@InJavaBase
final class ThreadLocalAccess {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long HASH = UNSAFE.objectFieldOffset(ThreadLocal.class, Adoptions.HASH);
  private static final MethodHandle INITIAL_VALUE;
  private static final MethodHandle CHILD_VALUE;
  private static final MethodHandle OWN_GET;

  static {
    try {
      Class<?> type = ThreadLocal.class;
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      INITIAL_VALUE = lookup.findVirtual(type, "initialValue", MethodType.genericMethodType(0));
      CHILD_VALUE =
          lookup.findVirtual(
              InheritableThreadLocal.class, "childValue", MethodType.genericMethodType(1));
      OWN_GET = lookup.findSpecial(type, "get", MethodType.genericMethodType(0), type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ThreadLocal lacks a method of its API", e);
    }
  }

  private ThreadLocalAccess() {}

  static int hashOf(ThreadLocal<?> variable) {
    return UNSAFE.getInt(variable, HASH);
  }

  static boolean overrides(ThreadLocal<?> variable, String method, Class<?>... parameters) {
    for (Class<?> type = variable.getClass();
        type != ThreadLocal.class && type != InheritableThreadLocal.class;
        type = type.getSuperclass()) {
      try {
        var unused = type.getDeclaredMethod(method, parameters);
        return true;
      } catch (NoSuchMethodException notHere) {
        // A superclass may have it.
      } catch (LinkageError unknown) {
        // Calling a method that was not overridden does no harm.
        return true;
      }
    }
    return false;
  }

  static @Nullable Object initialValue(ThreadLocal<?> variable) {
    try {
      return INITIAL_VALUE.invokeExact(variable);
    } catch (Throwable thrown) {
      throw ThreadLocalAccess.<RuntimeException>rethrow(thrown);
    }
  }

  static @Nullable Object childValue(InheritableThreadLocal<?> variable, @Nullable Object parents) {
    try {
      return CHILD_VALUE.invokeExact(variable, parents);
    } catch (Throwable thrown) {
      throw ThreadLocalAccess.<RuntimeException>rethrow(thrown);
    }
  }

  /** Returns what {@code get} would, if no subclass had overridden it. */
  static @Nullable Object storedValue(ThreadLocal<?> variable) {
    try {
      return OWN_GET.invokeExact(variable);
    } catch (Throwable thrown) {
      throw ThreadLocalAccess.<RuntimeException>rethrow(thrown);
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Kotlin throws anything.
  private static <X extends Throwable> X rethrow(Throwable thrown) throws X {
    throw (X) thrown;
  }
}
