package dev.ambit.agent.audit;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.BEFORE;
import static dev.ambit.agent.weave.Hook.Point.ENTRY;
import static dev.ambit.agent.weave.Hook.Point.WRITE;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.constant;
import static dev.ambit.agent.weave.Operand.passed;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Rewriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Adds the audit's hooks to the classes of the program, and of libraries that are not known. */
final class AuditWeaver implements Rewriter {
  private final CallbackTypes callbacks = new CallbackTypes();

  /** The classes that gained methods as they loaded. They must keep them, and no other may. */
  private final Set<String> bridged = ConcurrentHashMap.newKeySet();

  @Override
  public void rewrite(ClassFile file) {
    String name = file.name.replace('/', '.');
    if (ClassFile.isJdks(file.loader) || Known.has(name) || name.contains("$$")) {
      return;
    }
    ClassNode type = new ClassNode();
    new ClassReader(file.bytes()).accept(type, 0);
    if ((file.loaded == null || bridged.contains(name))
        && MethodReferences.bridge(type, file.loader, callbacks)) {
      bridged.add(name);
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      file.replace(writer.toByteArray());
    }
    ClassHooks hooks = new ClassHooks(file.name);
    watchFields(type, name, hooks);
    watchKeepers(type, name, file, hooks);
    for (MethodNode method : type.methods) {
      watchCalls(method, file, hooks);
    }
    hooks.weaverOf(file).weave();
  }

  /** The hook is the one that a {@code carry} rule has, so a rule with this name will fit. */
  private static void watchFields(ClassNode type, String name, ClassHooks hooks) {
    for (FieldNode field : type.fields) {
      if (field.desc.startsWith("L")
          && (field.desc.contains("ThreadLocal") || field.desc.endsWith("Local;"))) {
        hooks
            .method("?" + Hook.ALL_CODE)
            .on(
                WRITE,
                type.name + "." + field.name,
                call(AuditCalls.class, "named", passed(0), constant(name + "#" + field.name)));
      }
    }
  }

  private record Argument(MethodNode method, int index, Type type) {}

  private void watchKeepers(ClassNode type, String name, ClassFile file, ClassHooks hooks) {
    // Wrapped callbacks can be found again only by a method that wraps its argument too.
    Map<String, String> removers = new LinkedHashMap<>();
    Map<Argument, String> keepers = new LinkedHashMap<>();
    for (MethodNode method : type.methods) {
      Type[] arguments = Type.getArgumentTypes(method.desc);
      for (int i = 0; i < arguments.length && mayHaveRule(method); i++) {
        if (arguments[i].getSort() == Type.OBJECT
            && callbacks.has(file.loader, arguments[i].getInternalName())) {
          ArgumentFlow flow = ArgumentFlow.of(type.name, method, i);
          String rule = "callback " + name + "#" + method.name + "(" + i + ")";
          if (flow.keeps()) {
            keepers.put(new Argument(method, i, arguments[i]), rule);
          } else if (flow.removes()) {
            String descriptor = arguments[i].getDescriptor();
            removers.put(descriptor, removers.getOrDefault(descriptor, "") + "\n" + rule);
          }
        }
      }
    }
    for (Map.Entry<Argument, String> keeper : keepers.entrySet()) {
      Argument kept = keeper.getKey();
      String rules = keeper.getValue() + removers.getOrDefault(kept.type.getDescriptor(), "");
      hooks
          .method("?" + kept.method.name + kept.method.desc)
          .on(ENTRY, call(AuditCalls.class, "given", argument(kept.index), constant(rules)));
    }
  }

  /** What a constructor is given is mostly a shared object's own, and no caller's. */
  private static boolean mayHaveRule(MethodNode method) {
    return (method.access & Opcodes.ACC_SYNTHETIC) == 0
        && method.instructions.size() > 0
        && Character.isJavaIdentifierStart(method.name.charAt(0))
        && method.name.indexOf(' ') < 0;
  }

  private void watchCalls(MethodNode method, ClassFile file, ClassHooks hooks) {
    Set<String> seen = new HashSet<>();
    hooks.method("?" + method.name + method.desc);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode called) {
        String site = called.owner + "." + called.name;
        if (site.equals("java/util/Locale.setDefault") && seen.add(site)) {
          hooks.on(BEFORE, site, call(AuditCalls.class, "settingDefault", constant("locale")));
        } else if (site.equals("java/util/TimeZone.setDefault") && seen.add(site)) {
          hooks.on(BEFORE, site, call(AuditCalls.class, "settingDefault", constant("time zone")));
        } else if (called.getOpcode() == Opcodes.INVOKEINTERFACE
            && callbacks.has(file.loader, called.owner)
            && seen.add(site)) {
          hooks.on(BEFORE, site, call(AuditCalls.class, "calling", RECEIVER));
        }
      }
    }
  }
}
