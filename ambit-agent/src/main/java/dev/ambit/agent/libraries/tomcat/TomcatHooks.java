package dev.ambit.agent.libraries.tomcat;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.jdk.pools.PoolSites;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;

/**
 * Tomcat's pool, which is a copy of the JDK's, and its connectors. Its virtual-thread executor
 * needs no hook.
 */
public final class TomcatHooks extends Table {
  private static final String POOL = "org/apache/tomcat/util/threads/ThreadPoolExecutor";
  private static final String NET = "org/apache/tomcat/util/net/";
  private static final String COYOTE = "org/apache/coyote/ProtocolHandler";

  public TomcatHooks() {
    ClassHooks pool = in(POOL);
    // The constructor starts workers, which must find the queue ready.
    pool.method("<init>")
        .beforeWrite(".workQueue", call(TomcatQueues.class, "adopted", callArgument(0)));
    PoolSites.offers(pool.method("executeInternal"), "Queue.offer");
    PoolSites.offers(pool.method("execute"), "Queue.force");
    PoolSites.removalsAndWorkers(pool);
    in(POOL + "$Worker").withAttachment();

    // A request that completes asynchronously dispatches its connection, which then goes on to
    // serve the next request.
    inJarOf(COYOTE, NET + "AbstractEndpoint").shared("processSocket");
    // Each accept begins the next, so the first would pass its scope on for ever.
    inJarOf(NET + "Nio2Endpoint", NET + "Nio2Endpoint$Nio2Acceptor").shared("run");
    inJarOf(COYOTE, "org/apache/coyote/http2/StreamProcessor").shared("processSocketEvent");
  }
}
