package dev.ambit.agent.libraries.okhttp;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;

/**
 * OkHttp. A call may wait in the dispatcher until another call's thread submits it, so it keeps its
 * ticket until then; from there the executor's own hooks carry it.
 */
public final class OkHttpHooks extends Table {
  public OkHttpHooks() {

    in("okhttp3/internal/connection/RealCall$AsyncCall")
        .redeems("executeOn")
        // Version 5 reports a rejection in a method that the dispatcher also calls.
        .since("okhttp3/TrailersSource")
        .method("executeOn")
        .beforeCall(".failRejected$okhttp", call(Tokens.class, "issue", THIS))
        .redeems("failRejected$okhttp");
    in("okhttp3/Dispatcher")
        .withAttachment()
        .method("enqueue$okhttp")
        .onEntry(
            call(Trampolines.class, "queuing", argument(0), THIS, field("executorServiceOrNull")))
        .shared("promoteAndExecute", "finished$okhttp");
    // These loops read connections and clean the pool for as long as there is one.
    in("okhttp3/internal/concurrent/TaskRunner$RealBackend").shared("execute");
    in("okhttp3/internal/ws/RealWebSocket").shared("connect");
  }
}
