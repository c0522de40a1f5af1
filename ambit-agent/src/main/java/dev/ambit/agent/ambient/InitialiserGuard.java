package dev.ambit.agent.ambient;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.rules.Table;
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
 */
public final class InitialiserGuard implements Rewriter {
  private static final byte[] INITIALISER = ConstantPool.text("<clinit>");
  private static final int NOTE_MASK = (1 << 18) - 1;
  private static final long PATIENCE_NANOS = 5_000_000_000L;

  final Instrumentation instrumentation;
  private final Installer installer;
  private final ClassHooks hooks = withGuard(new ClassHooks(""));

  /** The JDK's classes that have the guard among their own hooks. Filled before any rewriting. */
  private final Set<String> guardedAlready = new HashSet<>();

  /**
   * A bit for the hash of each name noted; a collision costs a needless rewrite. Guarded by itself.
   */
  private final BitSet noted = new BitSet(NOTE_MASK + 1);

  /** The threads that have defined a noted class. Guarded by {@link #noted}. */
  private final Set<Thread> definers = Collections.newSetFromMap(new WeakHashMap<>());

  /** Filled at start-up, and emptied by the one call that switches the guard on. */
  private final List<Class<?>> unseen = new ArrayList<>();

  private volatile boolean on;

  /** Takes the first tables. It joins their hooks, to spare their classes a second rewriting. */
  public InitialiserGuard(Instrumentation instrumentation, Installer installer, Table... first) {
    this.instrumentation = instrumentation;
    this.installer = installer;
    for (Table table : first) {
      for (ClassHooks jdkClass : table.classes()) {
        if (guardedAlready.add(jdkClass.name())) {
          withGuard(jdkClass);
        }
      }
    }
  }

  private static ClassHooks withGuard(ClassHooks hooks) {
    return hooks.sharedUnheard("?<clinit>");
  }

  /** Notes a class whose file the guard has not seen. Only the installing thread calls this. */
  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    unseen.add(type);
    return false;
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
        note(name);
        definers.add(Thread.currentThread());
      }
      return !on;
    }
  }

  private void note(String name) {
    synchronized (noted) {
      noted.set(name.hashCode() & NOTE_MASK);
    }
  }

  private boolean isNoted(String name) {
    synchronized (noted) {
      return noted.get(name.hashCode() & NOTE_MASK);
    }
  }

  void switchOn() {
    for (Class<?> type : unseen) {
      if (isPending(type) && fileHasInitialiser(type)) {
        note(Transformer.nameOf(type));
      }
    }
    unseen.clear();
    List<Thread> others;
    synchronized (noted) {
      on = true;
      definers.remove(Thread.currentThread());
      others = new ArrayList<>(definers);
      definers.clear();
    }
    // The second sweep finds the classes that other threads were defining during the first.
    Set<Class<?>> swept = new HashSet<>();
    sweep(swept);
    awaitDefinitions(others);
    sweep(swept);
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
    return instrumentation.isModifiableClass(type)
        && Unsafe.getUnsafe().shouldBeInitialized(type)
        && !isExempt(type.getClassLoader(), Transformer.nameOf(type));
  }

  private static boolean fileHasInitialiser(Class<?> type) {
    ClassFile file = ClassFile.read(type.getClassLoader(), Transformer.nameOf(type));
    return file == null || file.pool().contains(INITIALISER);
  }

  private void sweep(Set<Class<?>> swept) {
    List<Class<?>> pending = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isNoted(Transformer.nameOf(type)) && isPending(type) && swept.add(type)) {
        pending.add(type);
      }
    }
    installer.retransform(pending);
  }
}
