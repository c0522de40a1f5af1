package dev.ambit.agent.libraries.okhttp;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Table;

/**
 * OkHttp. A call may wait in the dispatcher until another call's thread submits it, so it keeps its
 * ticket until then; from there the executor's own hooks carry it.
 */
public final class OkHttpHooks extends Table {
  public OkHttpHooks() {
    Action enter = call(Tokens.class, "redeem", THIS);
    in("okhttp3/internal/connection/RealCall$AsyncCall")
        .withAttachment()
        .method("executeOn")
        .runIn(enter)
        // Version 5 reports a rejection in a method that the dispatcher also calls.
        .methodIfPresent("executeOn")
        .beforeCall(".failRejected$okhttp", call(Tokens.class, "issue", THIS))
        .methodIfPresent("failRejected$okhttp")
        .runIn(enter);
    in("okhttp3/Dispatcher")
        .withAttachment()
        .method("enqueue$okhttp")
        .onEntry(
            call(Trampolines.class, "queuing", argument(0), THIS, field("executorServiceOrNull")))
        .method("promoteAndExecute", "finished$okhttp")
        .runInRoot();
    // These loops read connections and clean the pool for as long as there is one.
    in("okhttp3/internal/concurrent/TaskRunner$RealBackend").method("execute").runInRoot();
    in("okhttp3/internal/ws/RealWebSocket").method("connect").runInRoot();
  }
}
