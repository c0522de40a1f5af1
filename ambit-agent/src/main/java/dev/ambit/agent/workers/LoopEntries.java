package dev.ambit.agent.workers;

import dev.ambit.agent.jdk.pools.Timers;
import dev.ambit.agent.weave.InJavaBase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The methods that lead to a worker's loop, so that an abort can tell a task which will drain
 * everyone's queue before it has begun, and a timer one that is periodic. A lambda's class does not
 * say which method it stands for, except in its constant pool.
 */
@InJavaBase
public final class LoopEntries {
  /** Each is a class's name with slashes, a dot, and a method's name. */
  private static final Set<String> METHODS = ConcurrentHashMap.newKeySet();

  /** Those of them that are tasks, and leave for the root as they begin. */
  private static final Set<String> PERIODIC = ConcurrentHashMap.newKeySet();

  private static final ClassValue<Boolean> IS_PERIODIC =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.isHidden() ? callsOne(type, PERIODIC, false) : hasOne(type, PERIODIC);
        }
      };

  private LoopEntries() {}

  public static void addPeriodic(String type, String method) {
    PERIODIC.add(key(type, method));
    Timers.periodicTasksAre(IS_PERIODIC);
  }

  private static boolean hasOne(Class<?> type, Set<String> methods) {
    String name = type.getName().replace('.', '/');
    return methods.contains(key(name, "run")) || methods.contains(key(name, "call"));
  }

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
      // To run a task in vain is better than to drop one that others wait for.
      if (hasOne(type, METHODS) || callsOne(type, METHODS, true)) {
        return true;
      }
    }
    return false;
  }

  private static boolean callsOne(Class<?> type, Set<String> methods, boolean inDoubt) {
    try {
      Method poolOf = Class.class.getDeclaredMethod("getConstantPool");
      poolOf.setAccessible(true);
      Object pool = poolOf.invoke(type);
      int size = (Integer) pool.getClass().getMethod("getSize").invoke(pool);
      Method memberAt = pool.getClass().getMethod("getMemberRefInfoAt", int.class);
      for (int index = 1; index < size; index++) {
        try {
          String[] member = (String[]) memberAt.invoke(pool, index);
          if (methods.contains(key(member[0], member[1]))) {
            return true;
          }
        } catch (InvocationTargetException anotherKindOfConstant) {
          // Only members matter.
        }
      }
      return false;
    } catch (ReflectiveOperationException unknownJdk) {
      return inDoubt;
    }
  }
}
