package dev.ambit.agent.audit;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Outline;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Tells from class files which types are those of callbacks. */
final class CallbackTypes {
  private static final String[] ENDINGS = {"Listener", "Callback", "Handler", "Observer"};

  private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

  /** Takes a name with slashes. */
  boolean has(@Nullable ClassLoader loader, String type) {
    if (type.startsWith("java/")) {
      return type.startsWith("java/util/function/")
          || type.equals("java/lang/Runnable")
          || type.equals("java/util/concurrent/Callable")
          || type.equals("java/beans/PropertyChangeListener");
    }
    Boolean verdict = verdicts.get(type);
    if (verdict == null) {
      ClassFile file = ClassFile.read(loader, type);
      verdict = file != null && file.isInterface() && (isNamedSo(type) || hasOneMethod(file));
      verdicts.put(type, verdict);
    }
    return verdict;
  }

  private static boolean isNamedSo(String type) {
    for (String ending : ENDINGS) {
      if (type.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasOneMethod(ClassFile file) {
    Set<String> methods = new HashSet<>();
    addAbstractMethods(file, methods);
    return methods.size() == 1;
  }

  private static void addAbstractMethods(ClassFile file, Set<String> methods) {
    for (Outline.Member method : new Outline(file).methods) {
      if ((method.access() & Opcodes.ACC_ABSTRACT) != 0) {
        methods.add(method.signature().substring(0, method.signature().indexOf(')')));
      }
    }
    for (String supertype : file.supertypes()) {
      ClassFile inherited =
          supertype.equals("java/lang/Object") ? null : ClassFile.read(file.loader, supertype);
      if (inherited != null) {
        addAbstractMethods(inherited, methods);
      }
    }
  }
}
