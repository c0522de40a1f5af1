package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reference kept with each object of some class. It is in a field that the agent added, unless
 * the class was loaded too early for that (by another agent, or from an AOT cache) or has no entry
 * in a table; then it is in a weak table, which is slower. A record, so that the compiler trusts
 * its fields and reduces a constant attachment to one memory access.
 *
 * @param offset the field's offset, or -1
 */
@InJavaBase
public record Attachment(long offset, WeakTable table) {
  /** The name of the added field. */
  public static final String FIELD = "ambit$attachment";

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Attachment FIELDLESS = new Attachment(-1, new WeakTable());
  private static final ClassValue<Attachment> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Attachment computeValue(Class<?> type) {
          for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (isFieldOf(owner)) {
              return declaredBy(owner);
            }
          }
          return FIELDLESS;
        }
      };

  /** Returns the attachment of the first of these classes that the JDK has, and its subclasses. */
  public static Attachment on(String... classNames) {
    for (String name : classNames) {
      Class<?> type = Class.forName(Object.class.getModule(), name);
      if (type != null) {
        return declaredBy(type);
      }
    }
    // The feature that names it does not fit, so this will stay empty.
    return inTable();
  }

  /**
   * Returns the attachment of any object, for hooks that cannot name its class. Do not use it on an
   * object whose class the JDK's tables attach to: that field is taken.
   */
  public static Attachment of(Object owner) {
    return BY_CLASS.get(owner.getClass());
  }

  /** Returns what is attached to an object, for a hook in a class that could not gain the field. */
  public static @Nullable Object valueOf(Object owner) {
    return of(owner).get(owner);
  }

  /**
   * Returns every place in which the hooks of a library's class and its superclasses look for an
   * attachment. Each of those classes can have a field of its own.
   */
  public static Attachment[] allOf(Class<?> type) {
    List<Attachment> all = new ArrayList<>();
    for (Class<?> owner = type;
        owner != null && owner.getClassLoader() != null;
        owner = owner.getSuperclass()) {
      long offset = offsetIn(owner);
      if (offset >= 0) {
        all.add(new Attachment(offset, FIELDLESS.table));
      }
    }
    return all.isEmpty() ? new Attachment[] {FIELDLESS} : all.toArray(new Attachment[0]);
  }

  /** Returns a new attachment for objects of any class, which uses no field. */
  public static Attachment inTable() {
    return new Attachment(-1, new WeakTable());
  }

  private static Attachment declaredBy(Class<?> type) {
    return new Attachment(offsetIn(type), new WeakTable());
  }

  /** Returns a class's declared fields without the added one. The JDK's are closed anyway. */
  public static Field[] hide(Class<?> owner, Field[] fields) {
    for (int i = 0; owner.getClassLoader() != null && i < fields.length; i++) {
      if (FIELD.equals(fields[i].getName())) {
        Field[] others = Arrays.copyOf(fields, fields.length - 1);
        System.arraycopy(fields, i + 1, others, i, others.length - i);
        return others;
      }
    }
    return fields;
  }

  /** Returns whether a loaded class declares the added field. */
  public static boolean isFieldOf(Class<?> type) {
    return offsetIn(type) >= 0;
  }

  private static long offsetIn(Class<?> type) {
    try {
      return UNSAFE.objectFieldOffset(type, FIELD);
    } catch (InternalError absent) {
      // Reflection would answer without throwing, but would load the type of every field.
      return -1;
    }
  }

  public @Nullable Object get(Object owner) {
    return offset >= 0 ? UNSAFE.getReferenceAcquire(owner, offset) : table.get(owner);
  }

  public void set(Object owner, @Nullable Object value) {
    if (offset >= 0) {
      UNSAFE.putReferenceRelease(owner, offset, value);
    } else if (value == null) {
      table.remove(owner);
    } else {
      table.put(owner, value);
    }
  }

  public void setIfAbsent(Object owner, Object value) {
    if (offset >= 0) {
      UNSAFE.compareAndSetReference(owner, offset, null, value);
    } else {
      table.putIfAbsent(owner, value);
    }
  }

  /** Reads and clears, not atomically: threads that race can get the same value. */
  public @Nullable Object take(Object owner) {
    Object value = get(owner);
    if (value != null) {
      set(owner, null);
    }
    return value;
  }
}
