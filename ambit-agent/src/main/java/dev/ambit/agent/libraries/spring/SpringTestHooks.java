package dev.ambit.agent.libraries.spring;

import dev.ambit.agent.weave.Table;

/** A cached test context serves many tests, so it is built, restarted and closed in the root. */
public final class SpringTestHooks extends Table {
  public SpringTestHooks() {
    in("org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate")
        .method("loadContext", "closeContext")
        .runInRoot();
  }
}
