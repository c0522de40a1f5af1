package dev.ambit.agent.ambient.storage;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.BEFORE;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.passed;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Keeps a scope's zone and locale out of what is stored for everyone.
 *
 * <p>Asking who the caller is at each read of a default would cost a walk of the stack. So the code
 * that a {@link Survey} finds is rewritten to say so itself, through {@link ProcessDefaults}.
 *
 * <p>This has a transformer of its own, which is added when a scope first sets a zone or a locale.
 * No note was kept of the classes that loaded before then, so their files are read again, and only
 * those that need a change are retransformed.
 */
public final class StorageGuard implements Rewriter {
  private final StoringCode storing = new StoringCode();
  private final ClassHooks throughout = new ClassHooks("");
  private final ClassHooks atMarks = new ClassHooks("");

  private StorageGuard() {
    Action begin = call(ProcessDefaults.class, "begin", SAVED).into(SAVED);
    Action end = call(ProcessDefaults.class, "end", SAVED);
    throughout.method("?" + Hook.EVERY_METHOD).around(begin, end);
    String helper = Transformer.nameOf(ProcessDefaults.class);
    atMarks
        .method("?" + Hook.EVERY_METHOD, "?<init>")
        .on(BEFORE, helper + ".markBegin", begin)
        .on(BEFORE, helper + ".markIfNull", beginAtTest("beginIfNull"))
        .on(BEFORE, helper + ".markUnless", beginAtTest("beginUnless"))
        .on(BEFORE, helper + ".markEnd", end.into(SAVED))
        .onExit(end);
  }

  private static Action beginAtTest(String helper) {
    return call(ProcessDefaults.class, helper, passed(0), SAVED).into(SAVED);
  }

  /** Rewrites the classes that are loaded before it returns, and later ones as they load. */
  public static void switchOn(Installer installer) {
    Instrumentation instrumentation = installer.instrumentation;
    Helpers.define("ambient/storage/");
    StorageGuard guard = new StorageGuard();
    instrumentation.addTransformer(new Transformer(guard), true);
    installer.install(List.of(), "ambient/storage/storage.rules");
    // The second sweep finds the classes that other threads were defining as the first began.
    Set<Class<?>> swept = new HashSet<>();
    installer.retransform(guard.sweep(instrumentation, swept));
    installer.retransform(guard.sweep(instrumentation, swept));
  }

  private List<Class<?>> sweep(Instrumentation instrumentation, Set<Class<?>> swept) {
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = type.getClassLoader();
      if (!ClassFile.isJdks(loader)
          && swept.add(type)
          && instrumentation.isModifiableClass(type)
          && mayNeedChange(loader, Transformer.nameOf(type))) {
        stale.add(type);
      }
    }
    return stale;
  }

  private boolean mayNeedChange(@Nullable ClassLoader loader, String name) {
    try {
      ClassFile file = Transformer.isOwn(loader, name) ? null : ClassFile.read(loader, name);
      return file != null && !new Survey(file, storing).isEmpty();
    } catch (RuntimeException unreadable) {
      // A server's loader throws once its application has stopped, and then its code runs no more.
      return false;
    }
  }

  @Override
  public void rewrite(ClassFile file) {
    if (ClassFile.isJdks(file.loader)) {
      return;
    }
    Survey survey = new Survey(file, storing);
    if (!survey.marked.isEmpty()) {
      addMarks(file, survey.marked);
      weave(file, atMarks, survey.marked.keySet());
    }
    if (!survey.whole.isEmpty()) {
      weave(file, throughout, survey.whole);
    }
  }

  private static void weave(ClassFile file, ClassHooks hooks, Set<String> methods) {
    ClassWeaver weaver = hooks.weaverOf(file);
    weaver.restrictTo(methods);
    weaver.weave();
  }

  private static void addMarks(ClassFile file, Map<String, Marks> marked) {
    ClassReader reader = new ClassReader(file.bytes());
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
            Marks marks = marked.get(name + descriptor);
            return marks == null ? out : marks.writingTo(out);
          }
        },
        0);
    file.replace(writer.toByteArray());
  }
}
