package dev.ambit.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.testing.Jdk;
import java.awt.EventQueue;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** What an operation happens to set off, but which serves everyone and so belongs to the root. */
public final class InfrastructureCatalogue implements Catalogue {
  /** What the next {@link Initialised} runs; public, because that has a loader of its own. */
  public static final AtomicReference<Runnable> INITIALISER = new AtomicReference<>();

  /** Defined anew for each use, so that its static initialiser runs again. */
  static final class Initialised {
    static {
      INITIALISER.getAndSet(null).run();
    }

    private Initialised() {}
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Djava.awt.headless=true");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    ThreadFactory ofAClass =
        new ThreadFactory() {
          @Override
          public Thread newThread(Runnable loop) {
            return new Thread(loop);
          }
        };
    addWorker(scenarios, "the default factory", Executors.defaultThreadFactory());
    addWorker(scenarios, "a factory class", ofAClass);
    addWorker(scenarios, "a factory lambda", loop -> new Thread(loop, "worker"));
    addWorker(scenarios, "a constructor reference as a factory", Thread::new);
    addLoop(scenarios, "a worker loop that is made a daemon", loop -> daemon(loop));
    addLoop(
        scenarios,
        "a worker loop that is constructed by a static initialiser",
        loop -> {
          Thread[] made = new Thread[1];
          inStaticInitialiser(() -> made[0] = new Thread(loop));
          return made[0];
        });
    scenarios.add(
        "a static initialiser",
        stage ->
            turn -> {
              inStaticInitialiser(turn.rootProbe());
              assertThatThrownBy(() -> inStaticInitialiser(ThreadCatalogue::fail))
                  .isInstanceOf(ExceptionInInitializerError.class);
            });
    scenarios.add(
        "a task that a static initialiser submits",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> inStaticInitialiser(() -> pool.execute(turn.rootProbe()));
        });
    scenarios.add("AWT's event thread", stage -> turn -> EventQueue.invokeLater(turn.rootProbe()));
    scenarios.add(
        "a cleaner",
        stage -> {
          Supplier<Cleaner> cleaner = stage.lazy(Cleaner::create);
          stage.afterAllTurns(System::gc);
          return turn -> cleaner.get().register(new Object(), turn.rootProbe());
        });
    scenarios.add(
        "a shutdown hook keeps nothing",
        stage ->
            turn -> {
              Thread hook = new Thread(() -> {});
              Runtime.getRuntime().addShutdownHook(hook);
              stage.atEnd(() -> assertThat(Runtime.getRuntime().removeShutdownHook(hook)).isTrue());
            });
  }

  private static void addWorker(Scenarios scenarios, String name, ThreadFactory factory) {
    addLoop(scenarios, "a worker loop from " + name, factory::newThread);
  }

  private static void addLoop(Scenarios scenarios, String name, Function<Runnable, Thread> maker) {
    scenarios.add(
        name,
        stage -> {
          Supplier<Queue<Job>> work =
              stage.lazy(
                  () -> {
                    BlockingQueue<Job> queue = new LinkedBlockingQueue<>();
                    Thread worker = maker.apply(loop(queue));
                    worker.start();
                    stage.atEnd(worker::interrupt);
                    return queue;
                  });
          return turn -> work.get().add(new Job(turn.rootProbe()));
        });
  }

  /** A plain message, which unlike a task runs in the scope of the thread that takes it. */
  record Job(Runnable content) {}

  /** Returns a hand-written worker loop, which runs until it is interrupted. */
  static Runnable loop(BlockingQueue<Job> work) {
    return () -> {
      try {
        while (true) {
          work.take().content().run();
        }
      } catch (InterruptedException stop) {
        Thread.currentThread().interrupt();
      }
    };
  }

  static Thread daemon(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    return thread;
  }

  private static void inStaticInitialiser(Runnable body) {
    INITIALISER.set(body);
    try {
      Class.forName(Initialised.class.getName(), true, new FreshLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError("The tests' classes are incomplete", e);
    }
  }

  private static final class FreshLoader extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.equals(Initialised.class.getName())) {
        return super.loadClass(name, resolve);
      }
      try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
