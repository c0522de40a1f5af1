package dev.ambit.agent.fibers;

import dev.ambit.agent.jdk.internal.misc.VM;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.InlineThread;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The fast fiber switch, and the only class that knows the insides of {@code VirtualThread}.
 *
 * <p>A bare {@code Continuation} would be faster still, but compiled code keeps the current thread
 * across a yield, so locks and thread-locals go wrong when it moves. So a fiber is a real virtual
 * thread, with this object as its scheduler. The JDK hands a scheduler a task that mounts the
 * thread and runs it until it next parks. A platform resumer runs that task itself, and so becomes
 * the carrier. A virtual resumer cannot be one: it gives the task to the JDK's scheduler, and
 * waits.
 *
 * <p>The task does nothing unless the thread is runnable, so running it too often is harmless, and
 * no wake-up needs to be counted. The JDK may also run it on a carrier of its own without asking.
 * So the thread never assumes who carries it: it goes on only if {@link #resumer} says that it is
 * its turn, and wakes the resumer at the end of the turn unless that is its carrier.
 */
@InJavaBase
final class InlineSwitch implements InlineThread, Executor, Runnable {
  private static final class Jdk {
    static final MethodHandle NEW;
    static final MethodHandle CARRIER;
    static final MethodHandle YIELD;
    static final MethodHandle SET_INTERRUPT;
    static final MethodHandle END_AND_START;
    static final VarHandle STATE;
    static final VarHandle RESUMER;

    static final int RUNNING;
    static final int PARKING;
    static final int PARKED;
    static final int UNPARKED;
    static final Executor SCHEDULER;
    static final boolean DEBUGGED = String.join(" ", VM.getRuntimeArguments()).contains("jdwp");

    static {
      try {
        MethodHandles.Lookup own = MethodHandles.lookup();
        Class<?> type = Class.forName("java.lang.VirtualThread");
        MethodHandles.Lookup inside = MethodHandles.privateLookupIn(type, own);
        MethodType parameters =
            MethodType.methodType(
                void.class, Executor.class, String.class, int.class, Runnable.class);
        NEW =
            inside
                .findConstructor(type, parameters)
                .asType(parameters.changeReturnType(Thread.class));
        CARRIER =
            own.findStatic(
                Thread.class, "currentCarrierThread", MethodType.methodType(Thread.class));
        YIELD =
            inside
                .findVirtual(type, "yieldContinuation", MethodType.methodType(boolean.class))
                .asType(MethodType.methodType(boolean.class, Thread.class));
        SET_INTERRUPT =
            own.findVirtual(Thread.class, "setInterrupt", MethodType.methodType(void.class));
        MethodType notice = MethodType.methodType(void.class);
        END_AND_START =
            MethodHandles.foldArguments(
                    inside.findVirtual(type, "notifyJvmtiStart", notice),
                    inside.findVirtual(type, "notifyJvmtiEnd", notice))
                .asType(notice.appendParameterTypes(Thread.class));
        STATE = field(type, "state");
        RESUMER = field(InlineSwitch.class, "resumer");

        RUNNING = (int) field(type, "RUNNING").get();
        PARKING = (int) field(type, "PARKING").get();
        PARKED = (int) field(type, "PARKED").get();
        UNPARKED = (int) field(type, "UNPARKED").get();
        SCHEDULER = (Executor) field(type, "DEFAULT_SCHEDULER").get();
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("VirtualThread is not as expected", e);
      }
    }

    private static VarHandle field(Class<?> owner, String name)
        throws ReflectiveOperationException {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .unreflectVarHandle(owner.getDeclaredField(name));
    }
  }

  private final Thread thread;

  /** Null once it has returned. Written by the thread, before it ends its last turn. */
  private volatile @Nullable Runnable body;

  /** The JDK's task for the thread. Set during the first resume, before the thread can run. */
  private @Nullable Runnable task;

  /** The thread that waits for this one; null unless it is this one's turn. */
  private volatile @Nullable Thread resumer;

  /** Set when the thread, blocked in its turn, can go on; cleared by a platform resumer. */
  private volatile boolean runnable;

  InlineSwitch(Runnable body) {
    this.body = body;
    try {
      thread = (Thread) Jdk.NEW.invokeExact((Executor) this, (String) null, 0, (Runnable) this);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  @Override
  public void resume(boolean again) {
    Thread me = Thread.currentThread();
    boolean first = task == null;
    if (first) {
      FiberThreads.start(thread);
    }
    Jdk.RESUMER.setRelease(this, me);
    if (!first && !Jdk.STATE.compareAndSet(thread, Jdk.PARKED, Jdk.UNPARKED)) {
      // It has not finished parking, something else woke it, or its stack is being read.
      VarHandle.fullFence();
      LockSupport.unpark(thread);
    }
    if (isVirtual(me)) {
      Jdk.SCHEDULER.execute(Objects.requireNonNull(task));
      awaitTurn(false);
    } else {
      carry(me, again);
    }
  }

  private boolean isVirtual(Thread other) {
    return other.getClass() == thread.getClass();
  }

  /** Runs the turn on the calling platform thread. */
  private void carry(Thread me, boolean again) {
    Runnable mount = Objects.requireNonNull(task);
    Carrier carrier = Carrier.mine();
    if (!again) {
      carrier.protectMonitors();
    }
    int interrupts = carrier.interrupts();
    boolean interrupted = Thread.interrupted();
    try {
      mount.run();
      while (resumer != null) {
        if (runnable) {
          runnable = false;
          mount.run();
        } else {
          interrupted |= Thread.interrupted();
          LockSupport.park(this);
        }
      }
    } finally {
      if (interrupted || carrier.interrupts() != interrupts) {
        restoreInterrupt(me);
      }
    }
  }

  /** Does not call {@code interrupt}, which a subclass may have given other effects. */
  private static void restoreInterrupt(Thread me) {
    try {
      Jdk.SET_INTERRUPT.invokeExact(me);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** The JDK calls this when the thread can run, and when one that it created can. */
  @Override
  public void execute(Runnable submitted) {
    if (task == null) {
      task = submitted;
      return;
    }
    Thread waiting = resumer;
    if (submitted != task || body == null || (waiting != null && isVirtual(waiting))) {
      Jdk.SCHEDULER.execute(submitted);
    } else if (waiting != null) {
      runnable = true;
      if (waiting != Thread.currentThread()) {
        LockSupport.unpark(waiting);
      }
    }
  }

  @Override
  public boolean suspend() {
    while (isKeptByJvm()) {
      becomeCollectable();
    }
    if (endTurn()) {
      // Unlike park, this ignores interrupts and permits, and fails where park would block.
      Jdk.STATE.setRelease(thread, Jdk.PARKING);
      boolean yielded = false;
      try {
        yielded = (boolean) Jdk.YIELD.invokeExact(thread);
      } catch (Throwable failure) {
        throw unchecked(failure);
      } finally {
        if (!yielded) {
          Jdk.STATE.setVolatile(thread, Jdk.RUNNING);
          resumer = carrier();
        }
      }
      if (!yielded) {
        return false;
      }
    }
    if (resumer == null) {
      awaitTurn(true);
    }
    return true;
  }

  /**
   * Calling any agent's transformer gives a thread a native record, which keeps the thread, and so
   * its stack and scope, until it ends. So before such a thread waits for a turn that may never
   * come, it tells the JVM's tool interface that it has ended and started again.
   */
  private void becomeCollectable() {
    ThreadCell.mine().keptByJvm = false;
    try {
      Jdk.END_AND_START.invokeExact(thread);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** A debugger would lose its place at {@link #becomeCollectable}, and keeps threads anyway. */
  private static boolean isKeptByJvm() {
    return ThreadCell.mine().keptByJvm && !Jdk.DEBUGGED;
  }

  /** Returns whether the resumer is the carrier, and so cannot go on until the thread yields. */
  private boolean endTurn() {
    Thread waiting = resumer;
    if (waiting == carrier()) {
      Jdk.RESUMER.setRelease(this, (Thread) null);
      return true;
    }
    resumer = null;
    LockSupport.unpark(waiting);
    return false;
  }

  private void awaitTurn(boolean fibers) {
    boolean interrupted = false;
    while ((resumer != null) != fibers) {
      interrupted |= Thread.interrupted();
      if (fibers && isKeptByJvm()) {

        becomeCollectable();
      } else {
        LockSupport.park(this);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void run() {
    try {
      Objects.requireNonNull(body).run();
    } finally {
      body = null;
      endTurn();
    }
  }

  static Thread carrier() {
    try {
      return (Thread) Jdk.CARRIER.invokeExact();
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** The methods behind the handles declare no checked exception. */
  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return (RuntimeException) failure;
  }
}
