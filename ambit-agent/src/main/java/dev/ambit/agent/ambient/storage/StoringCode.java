package dev.ambit.agent.ambient.storage;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Transformer;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Tells which classes store values for everyone.
 *
 * <p>Most are known by what they implement, whoever wrote them. All that their public methods call
 * is storing too. A mapper or a serialiser has no such interface, and it calls the application back
 * for transactions and rows. So it is known by its package, and only its own reads of a default
 * change. Merely using JDBC or a logger says nothing: the same method may format for its user.
 */
final class StoringCode {
  /** How the names of the supertypes begin. */
  private static final String[] INTERFACES = {
    "java/sql/",
    "javax/sql/",
    "jakarta/persistence/AttributeConverter",
    "javax/persistence/AttributeConverter",
    "java/util/logging/",
    "java/lang/System$Logger",
    "org/slf4j/Logger",
    "ch/qos/logback/core/Appender",
    "org/apache/logging/log4j/core/Appender",
    "org/apache/log4j/Appender",
  };

  /** Each may be anywhere in a name, so that a relocated copy is found too. */
  private static final String[] LIBRARIES = {
    "org/hibernate/",
    "org/eclipse/persistence/",
    "org/apache/openjpa/",
    "org/apache/cayenne/",
    "org/apache/ibatis/",
    "org/datanucleus/",
    "org/jooq/",
    "org/jdbi/",
    "org/jetbrains/exposed/",
    "org/springframework/data/",
    "org/springframework/jdbc/",
    "io/micronaut/data/",
    "io/ebean",
    "com/querydsl/sql/",
    "com/j256/ormlite/",
    "org/flywaydb/",
    "liquibase/",
    "io/r2dbc/",
    "io/asyncer/r2dbc/",
    "com/datastax/oss/driver/",
    "ch/qos/logback/",
    "org/apache/logging/log4j/",
    "org/apache/log4j/",
    "org/apache/commons/logging/",
    "org/jboss/logmanager/",
    "org/tinylog/",
    "com/google/gson/",
  };

  /** The parts of those that speak to a user. */
  private static final String[] PRESENTING = {
    "org/hibernate/validator/", "org/springframework/data/web/", "org/springframework/data/rest/"
  };

  private static final String[] CALENDARS_AND_FORMATS = {
    "java/text/",
    "java/util/Calendar",
    "java/util/GregorianCalendar",
    "java/util/Formatter",
    "java/util/ResourceBundle",
  };

  /** Whether each supertype that was asked about is storing. Guarded by itself. */
  private final Map<@Nullable ClassLoader, Map<String, Boolean>> verdicts = new WeakHashMap<>();

  static boolean isInLibrary(String className) {
    return containsAny(className, LIBRARIES) && !containsAny(className, PRESENTING);
  }

  private static boolean containsAny(String className, String[] parts) {
    for (String part : parts) {
      if (className.contains(part)) {
        return true;
      }
    }
    return false;
  }

  /** Reads the files of the supertypes. It loads none of them, and holds no lock meanwhile. */
  boolean hasStoringSupertype(ClassFile file) {
    for (String supertype : file.supertypes()) {
      if (Transformer.startsWithAny(supertype, INTERFACES)
          || (!supertype.startsWith("java/") && inherits(file.loader, supertype))) {
        return true;
      }
    }
    return false;
  }

  private boolean inherits(@Nullable ClassLoader loader, String className) {
    Map<String, Boolean> known;
    synchronized (verdicts) {
      known = verdicts.get(loader);
      if (known == null) {
        known = new ConcurrentHashMap<>();
        verdicts.put(loader, known);
      }
    }
    Boolean verdict = known.get(className);
    if (verdict == null) {
      ClassFile file = ClassFile.read(loader, className);
      verdict = file != null && hasStoringSupertype(file);
      known.put(className, verdict);
    }
    return verdict;
  }

  /** Whether an annotation makes a method one that JPA calls as it writes or reads an entity. */
  static boolean isEntityCallback(String annotation) {
    return annotation.contains("/persistence/Pre") || annotation.contains("/persistence/Post");
  }

  /** Whether a call may read the default zone or locale. One too many costs only time. */
  static boolean readsDefault(int opcode, String owner, String name, String descriptor) {
    boolean takesLocale = descriptor.contains("Ljava/util/Locale;");
    return switch (name) {
      case "getDefault" -> owner.endsWith("Zone") || owner.endsWith("Locale");
      case "systemDefault", "systemDefaultZone", "currentSystemDefault", "now" -> true;
      case "toLowerCase", "toUpperCase" -> descriptor.startsWith("()");
      case "format", "formatted", "printf" -> owner.startsWith("java/") && !takesLocale;
      case "build" -> owner.equals("java/util/Calendar$Builder");
      default -> {
        boolean makes = opcode == Opcodes.INVOKESTATIC || name.equals("<init>");
        if (owner.equals("java/util/Date")) {
          yield !name.equals("getTime") && !descriptor.equals("(J)V");
        } else if (owner.startsWith("java/time/format/")) {
          yield (makes || name.equals("toFormatter")) && !takesLocale;
        }
        yield makes && Transformer.startsWithAny(owner, CALENDARS_AND_FORMATS);
      }
    };
  }
}
