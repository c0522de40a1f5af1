package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.LateWeaver;

/** Lists the tables that wait for first use. */
public final class LateTables implements LateHooks {
  private final LateWeaver weaver;

  public LateTables(LateWeaver weaver) {
    this.weaver = weaver;
  }

  @Override
  public void applyDefaults() {
    weaver.require(new DefaultsHooks());
    weaver.offer(new LazyCacheHooks());
  }

  @Override
  public void applyIsolation() {
    weaver.require(new IsolationHooks());
    weaver.offer(new ConsoleLogHooks());
  }

  @Override
  public void applyToStream(Class<?> streamClass) {
    weaver.offer(new KeptStreamHooks(streamClass));
  }
}
