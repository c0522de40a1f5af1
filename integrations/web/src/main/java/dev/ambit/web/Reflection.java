package dev.ambit.web;

import java.lang.reflect.Field;

/** Reaches into a container. Its classes may be hidden from the application's loader. */
final class Reflection {
  private Reflection() {}

  /** Calls getters, each on the result of the one before. */
  static Object get(Object start, String... getters) throws ReflectiveOperationException {
    Object result = start;
    for (String getter : getters) {
      result = result.getClass().getMethod(getter).invoke(result);
      if (result == null) {
        throw new ReflectiveOperationException(getter + " returned null");
      }
    }
    return result;
  }

  /** Reads fields of any visibility, each of the value of the one before. */
  static Object read(Object start, String... fields) throws ReflectiveOperationException {
    Object result = start;
    for (String name : fields) {
      result = fieldOf(result.getClass(), name).get(result);
      if (result == null) {
        throw new ReflectiveOperationException(name + " is null");
      }
    }
    return result;
  }

  private static Field fieldOf(Class<?> type, String name) throws NoSuchFieldException {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) && field.trySetAccessible()) {
          return field;
        }
      }
    }
    throw new NoSuchFieldException(name);
  }

  /** Calls a method of one parameter, and returns whether the result is neither null nor false. */
  static <T> boolean test(Object target, String method, Class<T> type, T argument)
      throws ReflectiveOperationException {
    Object result = target.getClass().getMethod(method, type).invoke(target, argument);
    return result != null && !result.equals(false);
  }

  /** Calls a method without parameters or result, and returns whether that succeeded. */
  static boolean run(Object target, String method) {
    try {
      target.getClass().getMethod(method).invoke(target);
      return true;
    } catch (ReflectiveOperationException otherVersionOrFailure) {
      return false;
    }
  }
}
