package dev.ambit.agent.jdk.internal.misc;

import java.lang.reflect.Field;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** The methods that Ambit uses of the JDK's class of this name. */
public final class Unsafe {
  private Unsafe() {}

  public static native Unsafe getUnsafe();

  public native long objectFieldOffset(Class<?> owner, String name);

  public native long staticFieldOffset(Field field);

  public native Object staticFieldBase(Field field);

  public native int getInt(Object owner, long offset);

  public native @Nullable Object getReference(Object owner, long offset);

  public native @Nullable Object getReferenceAcquire(Object owner, long offset);

  public native void putReferenceRelease(Object owner, long offset, @Nullable Object value);

  public native boolean compareAndSetReference(
      Object owner, long offset, @Nullable Object expected, @Nullable Object value);

  public native Object allocateInstance(Class<?> type);

  public native boolean shouldBeInitialized(Class<?> type);

  public native Class<?> defineClass(
      @Nullable String name,
      byte[] bytes,
      int offset,
      int length,
      @Nullable ClassLoader loader,
      @Nullable ProtectionDomain domain);
}
