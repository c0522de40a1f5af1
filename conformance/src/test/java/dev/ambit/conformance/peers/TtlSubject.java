package dev.ambit.conformance.peers;

import com.alibaba.ttl.TransmittableThreadLocal;
import com.alibaba.ttl.TtlRunnable;
import com.alibaba.ttl.TtlWrappers;
import com.alibaba.ttl.threadpool.agent.TtlAgent;
import java.util.function.Function;

/** TransmittableThreadLocal, under its agent. */
public class TtlSubject extends ThreadLocalSubject {
  public TtlSubject() {
    super(new TransmittableThreadLocal<>());
    if (!TtlAgent.isTtlAgentLoaded() || !TtlAgent.isDisableInheritableForThreadPool()) {
      throw new IllegalStateException("The TTL agent is not set up");
    }
  }

  /**
   * With tasks and functions wrapped by hand too. Under the agent, TTL's executor wrappers do
   * nothing.
   */
  public static final class Wrapping extends TtlSubject {
    @Override
    public Runnable wrap(Runnable task) {
      return TtlRunnable.get(
          task, /* releaseTtlValueReferenceAfterRun= */ false, /* idempotent= */ true);
    }

    @Override
    public <T, R> Function<T, R> wrapFunction(Function<T, R> function) {
      return TtlWrappers.wrapFunction(function);
    }
  }
}
