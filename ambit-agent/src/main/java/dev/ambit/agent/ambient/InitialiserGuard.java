package dev.ambit.agent.ambient;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ConstantPool;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes every static initialiser run in the root, so that no class keeps the scope, services or
 * locale of whichever request used it first.
 *
 * <p>Rewriting every class would slow each start, and until there is a scope there is nothing to
 * guard against. So at first the guard only notes which classes have an initialiser. The first
 * {@code new Scope()} switches it on: the loaded classes that are not yet initialised are rewritten
 * then, and later ones as they load.
 *
 * <p>Usually nothing has run before the agent but the JVM's own start. The initialisers that this
 * leaves undone start no work and call no application, so they wait until a scope has settings of
 * its own for them to read.
 */
public final class InitialiserGuard implements Rewriter {
  private static final byte[] INITIALISER = ConstantPool.text("<clinit>");
  private static final int NOTE_MASK = (1 << 18) - 1;
  private static final long PATIENCE_NANOS = 5_000_000_000L;

  private final Instrumentation instrumentation;
  private final ClassHooks hooks = withGuard(new ClassHooks(""));

  /** The JDK's classes that have the guard among their own hooks. */
  private final Set<String> guardedAlready;

  /**
   * A bit for the hash of each name noted; a collision costs a needless rewrite. Guarded by itself.
   */
  private final BitSet noted = new BitSet(NOTE_MASK + 1);

  /** The threads that have defined a noted class. Guarded by {@link #noted}. */
  private final Set<Thread> definers = Collections.newSetFromMap(new WeakHashMap<>());

  // These are set at start-up, and later used only by callers that take turns.
  /** The classes that were loaded when the agent had started, until they have been looked at. */
  private Class<?>[] early = {};

  private boolean earlyCanWait;

  private volatile boolean on;

  /** Joins the hooks of the first tables, to spare their classes a second rewriting. */
  public InitialiserGuard(Installer installer) {
    instrumentation = installer.instrumentation;
    Map<String, ClassHooks> first = installer.firstClasses();
    guardedAlready = first.keySet();
    for (ClassHooks jdkClass : first.values()) {
      withGuard(jdkClass);
    }
  }

  private static ClassHooks withGuard(ClassHooks hooks) {
    return hooks.method("?<clinit>").sharedUnheard();
  }

  /** Notes the classes whose files the guard may not have seen, at the end of the agent's start. */
  public void started() {
    early = instrumentation.getAllLoadedClasses();
    earlyCanWait = areTheJvmsOwn(early);
    if (earlyCanWait) {
      synchronized (noted) {
        noted.clear();
      }
    }
  }

  /** Another agent, a system class loader or an AOT cache would each show as a class. */
  private static boolean areTheJvmsOwn(Class<?>[] classes) {
    Module base = Object.class.getModule();
    for (Class<?> type : classes) {
      Module module = type.getModule();
      if (module != base
          && module != Instrumentation.class.getModule()
          && !type.getName().contains("dev.ambit.agent.")) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void rewrite(ClassFile file) {
    if (!isExempt(file.loader, file.name)
        && file.pool().contains(INITIALISER)
        && (on || !noteDefinition(file.name))) {
      hooks.weaverOf(file).weave();
    }
  }

  /** The JVM's linking machinery runs no code of the application's and reads no ambient state. */
  private boolean isExempt(@Nullable ClassLoader loader, String name) {
    return Transformer.isOwn(loader, name)
        || name.startsWith("java/lang/invoke/")
        || guardedAlready.contains(name);
  }

  /** Notes a class that this thread is defining, unless the guard has come on meanwhile. */
  private boolean noteDefinition(String name) {
    synchronized (noted) {
      if (!on) {
        noted.set(name.hashCode() & NOTE_MASK);
        definers.add(Thread.currentThread());
      }
      return !on;
    }
  }

  private boolean isNoted(String name) {
    synchronized (noted) {
      return noted.get(name.hashCode() & NOTE_MASK);
    }
  }

  /** Guards the classes that load from now on, and returns those that must go through again. */
  List<Class<?>> switchOn() {
    Set<Class<?>> pending = new HashSet<>(earlyCanWait ? List.of() : takeEarly());
    List<Thread> others;
    synchronized (noted) {
      on = true;
      definers.remove(Thread.currentThread());
      others = new ArrayList<>(definers);
      definers.clear();
    }
    awaitDefinitions(others);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isPending(type) && isNoted(Transformer.nameOf(type))) {
        pending.add(type);
      }
    }
    return new ArrayList<>(pending);
  }

  /** Returns the early classes that must go through again, to the first caller only. */
  List<Class<?>> takeEarly() {
    Class<?>[] taken = early;
    early = new Class<?>[0];
    List<Class<?>> pending = new ArrayList<>();
    for (Class<?> type : taken) {
      if (isPending(type) && fileHasInitialiser(type)) {
        pending.add(type);
      }
    }
    return pending;
  }

  /**
   * A class can be rewritten only once its definition is complete. The wait is bounded, as a class
   * loader may be waiting for this very thread.
   */
  private static void awaitDefinitions(List<Thread> threads) {
    long start = System.nanoTime();
    for (Thread thread : threads) {
      while (isDefining(thread) && System.nanoTime() - start < PATIENCE_NANOS) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private static boolean isDefining(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.isNativeMethod() && frame.getMethodName().startsWith("defineClass")) {
        return true;
      }
    }
    return false;
  }

  private boolean isPending(Class<?> type) {
    return Unsafe.getUnsafe().shouldBeInitialized(type)
        && instrumentation.isModifiableClass(type)
        && !isExempt(type.getClassLoader(), Transformer.nameOf(type));
  }

  private static boolean fileHasInitialiser(Class<?> type) {
    ClassFile file = ClassFile.read(type.getClassLoader(), Transformer.nameOf(type));
    return file == null || file.pool().contains(INITIALISER);
  }
}
