package dev.ambit.agent.libraries.cassandra;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/** Cassandra's driver. Each request has a handler, and each attempt a callback. */
public final class CassandraHooks extends Table {
  private static final String CORE = "com/datastax/oss/driver/internal/core/";

  public CassandraHooks() {
    // A throttle that has room calls the handler back before its constructor returns.
    in(CORE + "cql/CqlRequestHandler")
        .owned("onThrottleReady", "onThrottleFailure")
        .method("<init>")
        .beforeCall("RequestThrottler.register", call(Tokens.class, "capture", THIS));
    in(CORE + "cql/CqlRequestHandler$NodeResponseCallback").owned("onResponse", "onFailure");
    // The end of one request starts the next, which may have another kind of handler.
    in(CORE + "session/throttling/ConcurrencyLimitingRequestThrottler")
        .shared("signalSuccess", "signalTimeout", "?signalCancel");
    in(CORE + "session/throttling/RateLimitingRequestThrottler").shared("drain");
    // A session's connections and its copy of the schema serve everyone.
    in(CORE + "session/DefaultSession").shared("init");
    in(CORE + "metadata/MetadataManager").shared("refreshSchema");
  }
}
