package dev.ambit.agent.jdk.io;

import dev.ambit.agent.weave.Table;

/**
 * Child processes. The JDK waits for each in a pool's task, which must not hold the operation that
 * started the process. What follows {@code onExit} is an ordinary future's stage.
 */
public final class ProcessHooks extends Table {
  public ProcessHooks() {
    in("java/lang/ProcessHandleImpl").method("completion").runInRoot();
    in("java/lang/ProcessImpl").methodIfPresent("initStreams").runInRoot();
  }
}
