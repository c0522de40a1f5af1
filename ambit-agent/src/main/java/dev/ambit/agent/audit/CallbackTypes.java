package dev.ambit.agent.audit;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Outline;
import java.util.Map;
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
      verdict = file != null && file.isInterface() && (isNamedSo(type) || isFunctional(file));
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

  private static boolean isFunctional(ClassFile file) {
    int abstractMethods = 0;
    for (Outline.Member method : Outline.of(file, false).methods) {
      abstractMethods += (method.access() & Opcodes.ACC_ABSTRACT) == 0 ? 0 : 1;
    }
    return abstractMethods == 1;
  }
}
