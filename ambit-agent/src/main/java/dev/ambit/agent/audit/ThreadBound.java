package dev.ambit.agent.audit;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises values that must stay on their thread. It calls no code of the program's. */
final class ThreadBound {
  /** A value that is, holds or lists one of these is part of a transaction, or is a lock. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "java\\.sql\\.(Connection|Statement|ResultSet|Savepoint)"
              + "|java\\.util\\.concurrent\\.locks\\.Lock"
              + "|(javax|jakarta|org\\.springframework)\\.transaction\\..*"
              + "|(javax|jakarta)\\.(persistence\\.EntityManager|jms\\.Session)"
              + "|org\\.hibernate\\.(SharedSessionContract|Transaction)"
              + "|.*(Transaction(Status|Info|Holder|Object)?|Txn?|Connection(Holder)?"
              + "|UnitOfWork|SqlSession)");

  /** A value that is one of these is a thread's scratch space. */
  private static final Pattern SCRATCH =
      Pattern.compile(
          "\\[[BCSIJFD]|java\\.(lang\\.(ref\\.Reference|Appendable)|nio\\.Buffer|text\\.Format"
              + "|security\\.MessageDigest|util\\.(Random|Calendar))|javax\\.crypto\\..*");

  /** Collections that are sure to be no view of the program's own. */
  private static final Set<String> PLAIN =
      Set.of(
          "java.util.HashMap",
          "java.util.LinkedHashMap",
          "java.util.IdentityHashMap",
          "java.util.concurrent.ConcurrentHashMap",
          "java.util.HashSet",
          "java.util.ArrayList",
          "java.util.LinkedList",
          "java.util.ArrayDeque",
          "java.util.Stack");

  private static final int ELEMENTS = 16;

  /** The name of the type that binds a class's objects to their thread, or nothing. */
  private static final ClassValue<String> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          String found = match(type, RESOURCE);
          found = found.isEmpty() ? match(type, SCRATCH) : found;
          return found.isEmpty() ? resourceInFields(type) : found;
        }
      };

  private ThreadBound() {}

  /** Returns the name of the type that binds a value to its thread, or nothing. */
  static String typeIn(Object value) {
    String found = BY_CLASS.get(value.getClass());
    if (!found.isEmpty() || !PLAIN.contains(value.getClass().getName())) {
      return found;
    }
    try {
      Collection<?> elements =
          value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
      int seen = 0;
      for (Object element : elements) {
        found = element == null ? "" : BY_CLASS.get(element.getClass());
        if (RESOURCE.matcher(found).matches()) {
          return found;
        } else if (++seen == ELEMENTS) {
          break;
        }
      }
    } catch (RuntimeException changedByItsOwner) {
      // It is looked at again the next time.
    }
    return "";
  }

  private static String match(@Nullable Class<?> type, Pattern names) {
    if (type == null || names.matcher(type.getName()).matches()) {
      return type == null ? "" : type.getName();
    }
    for (Class<?> implemented : type.getInterfaces()) {
      String found = match(implemented, names);
      if (!found.isEmpty()) {
        return found;
      }
    }
    return match(type.getSuperclass(), names);
  }

  private static String resourceInFields(Class<?> holder) {
    try {
      for (Class<?> type = holder;
          type != null && type.getClassLoader() != null;
          type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          String found = match(field.getType(), RESOURCE);
          // An object may have a lock in order to be shared.
          if (!found.isEmpty()
              && !found.endsWith(".Lock")
              && !Modifier.isStatic(field.getModifiers())) {
            return found;
          }
        }
      }
    } catch (LinkageError aTypeIsAbsent) {
      // Then no value of that type is in there.
    }
    return "";
  }
}
