package dev.ambit.agent.workers;

import dev.ambit.agent.weave.InJavaBase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The methods that lead to a worker's loop, so that an abort can tell a task which will drain
 * everyone's queue before it has begun. A lambda's class does not say which method it stands for,
 * except in its constant pool.
 */
@InJavaBase
public final class LoopEntries {
  /** Each is a class's name with slashes, a dot, and a method's name. */
  private static final Set<String> METHODS = ConcurrentHashMap.newKeySet();

  private LoopEntries() {}

  public static void add(String type, String method) {
    METHODS.add(key(type, method));
  }

  private static String key(String type, String method) {
    return type.concat(".").concat(method);
  }

  /** Returns whether a class of task has such a method for its body, or calls one. */
  public static boolean includeTask(Class<?> taskType) {
    for (Class<?> type = taskType;
        type != null && type.getClassLoader() != null;
        type = type.getSuperclass()) {
      String name = type.getName().replace('.', '/');
      if (METHODS.contains(key(name, "run"))
          || METHODS.contains(key(name, "call"))
          || callsOne(type)) {
        return true;
      }
    }
    return false;
  }

  private static boolean callsOne(Class<?> type) {
    try {
      Method poolOf = Class.class.getDeclaredMethod("getConstantPool");
      poolOf.setAccessible(true);
      Object pool = poolOf.invoke(type);
      int size = (Integer) pool.getClass().getMethod("getSize").invoke(pool);
      Method memberAt = pool.getClass().getMethod("getMemberRefInfoAt", int.class);
      for (int index = 1; index < size; index++) {
        try {
          String[] member = (String[]) memberAt.invoke(pool, index);
          if (METHODS.contains(key(member[0], member[1]))) {
            return true;
          }
        } catch (InvocationTargetException anotherKindOfConstant) {
          // Only members matter.
        }
      }
      return false;
    } catch (ReflectiveOperationException unknownJdk) {
      // To run a task in vain is better than to drop one that others wait for.
      return true;
    }
  }
}
