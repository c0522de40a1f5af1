package dev.ambit.agent.fibers;

import dev.ambit.agent.boot.AgentHost;
import dev.ambit.agent.weave.Rewriter;
import org.jspecify.annotations.Nullable;

/** Changes nothing, but tells the run time which threads have been through a transformer. */
public final class ClassLoadWatcher implements Rewriter {
  public ClassLoadWatcher() {}

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    AgentHost.noteTransformerCall();
    return null;
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return false;
  }
}
