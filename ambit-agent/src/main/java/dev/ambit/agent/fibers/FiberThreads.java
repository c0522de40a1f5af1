package dev.ambit.agent.fibers;

import dev.ambit.agent.jdk.internal.vm.ThreadContainer;
import dev.ambit.agent.jdk.internal.vm.ThreadContainers;
import dev.ambit.agent.jdk.threads.Unstarted;
import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.InlineThread;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts fibers' threads, and decides whether this JVM can be trusted with the inline switch. */
@InJavaBase
public final class FiberThreads {
  private static final long CHECK_PATIENCE_SECONDS = 30;

  /** Null until the first fiber. Threads that race to find it out get the same answer. */
  private static volatile @Nullable Boolean inline;

  private static final class Tracking {
    /** Null on a JDK that differs; an abandoned fiber is then kept, as it is without the agent. */
    static final @Nullable Method FORGET = find();

    private static @Nullable Method find() {
      try {
        ThreadContainer unused = ThreadContainers.root();
        Method method = ThreadContainer.class.getDeclaredMethod("onExit", Thread.class);
        method.setAccessible(true);
        return method;
      } catch (NoSuchMethodException | LinkageError e) {
        return null;
      }
    }
  }

  private FiberThreads() {}

  public static @Nullable InlineThread newInline(Runnable body) {
    Boolean sound = inline;
    if (sound == null) {
      int version = Runtime.version().feature();
      sound =
          (version == 21 || version == 25)
              && Agent.get().hasShortcut(Thread.class, "the inline switch")
              && passesCheck();
      inline = sound;
    }
    return sound ? new InlineSwitch(body) : null;
  }

  /**
   * Starts a thread that still belongs to its scope, but takes no hold on the operation and enters
   * its frame by itself. The JDK's list of threads forgets it, so that it can be collected.
   */
  public static void start(Thread thread) {
    ThreadCell cell = ThreadCell.of(thread);
    if (cell != null) {
      Unstarted.start(cell);
      cell.frame = null;
      cell.begun = true;
    }
    thread.start();
    try {
      if (Tracking.FORGET != null) {
        Tracking.FORGET.invoke(ThreadContainers.root(), thread);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ThreadContainer.onExit", e);
    }
  }

  /** Tries the switch on a thread of its own, so that a JVM that differs harms no other. */
  private static boolean passesCheck() {
    Object saved = Unheard.enterRoot();
    try {
      CompletableFuture<Boolean> verdict = new CompletableFuture<>();
      Thread checker = new Thread(null, new Check(verdict), "ambit-fiber-check", 0, false);
      checker.setDaemon(true);
      checker.start();
      return verdict.completeOnTimeout(false, CHECK_PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    } finally {
      Unheard.exit(saved);
    }
  }

  private static final class Check implements Runnable {
    private final CompletableFuture<Boolean> verdict;
    private final Object monitor = new Object();
    private @Nullable InlineSwitch fiber;
    private @Nullable Thread fibersThread;
    private int goodTurns;

    Check(CompletableFuture<Boolean> verdict) {
      this.verdict = verdict;
    }

    @Override
    public void run() {
      try {
        verdict.complete(resumeTwice());
      } catch (Throwable different) {
        verdict.complete(false);
      }
    }

    private boolean resumeTwice() {
      Thread me = Thread.currentThread();
      InlineSwitch created = new InlineSwitch(() -> takeTwoTurns(me));
      fiber = created;
      synchronized (monitor) {
        created.resume(false);
        if (goodTurns != 1 || !Thread.holdsLock(monitor) || !fiberIs(Thread.State.WAITING)) {
          return false;
        }
        created.resume(false);
      }
      return goodTurns == 2 && Thread.currentThread() == me && fiberIs(Thread.State.TERMINATED);
    }

    private boolean fiberIs(Thread.State state) {
      return fibersThread != null && fibersThread.getState() == state;
    }

    private void takeTwoTurns(Thread resumer) {
      fibersThread = Thread.currentThread();
      // So that the check covers what such a thread must do, and no fiber has to link that.
      ThreadCell.mine().keptByJvm = true;
      do {
        if (fibersThread != resumer && InlineSwitch.carrier() == resumer) {
          goodTurns++;
        }
      } while (goodTurns == 1 && fiber != null && fiber.suspend());
    }
  }
}
