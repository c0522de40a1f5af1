package dev.ambit.coroutines.usage;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** The two kinds of thread that can resume a fiber. */
enum Resumer {
  PLATFORM,
  VIRTUAL;

  <T> FutureTask<T> start(Callable<T> work) throws ReflectiveOperationException {
    FutureTask<T> task = new FutureTask<>(work);
    if (this == PLATFORM) {
      new Thread(task).start();
    } else {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }
    return task;
  }

  <T> T call(Callable<T> work) throws Exception {
    return start(work).get(90, TimeUnit.SECONDS);
  }
}
