package dev.ambit.agent.libraries.kotlin;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Table;

/** The places where kotlinx.coroutines suspends, queues and resumes a coroutine. */
public final class KotlinxHooks extends Table {
  private static final String KOTLINX = "kotlinx/coroutines/";

  public KotlinxHooks() {
    in(KOTLINX + "CancellableContinuationImpl")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "standsFor", THIS, argument(0)))
        .method("getResult")
        .onEntry(action("suspending", THIS))
        .method("callCancelHandler")
        .runIn(action("enter", THIS));
    in(KOTLINX + "internal/ScopeCoroutine")
        .method("<init>")
        .onReturn(action("suspending", argument(1)));
    in(KOTLINX + "YieldKt").method("yield").onEntry(action("suspending", argument(0)));
    in(KOTLINX + "flow/internal/SafeCollector")
        .method("emit(Lkotlin/coroutines/Continuation;")
        .onEntry(action("suspending", argument(0)));

    in(KOTLINX + "scheduling/CoroutineScheduler")
        .method("dispatch")
        .onEntry(action("queued", argument(0)));
    in(KOTLINX + "ExecutorCoroutineDispatcherImpl")
        .withAttachment()
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "standsFor", THIS, argument(0)));
    in(KOTLINX + "internal/LimitedDispatcher")
        .withAttachment()
        .method("dispatch", "dispatchYield")
        .onEntry(call(KotlinCoroutines.class, "limited", argument(1), THIS, field("dispatcher")));

    in(KOTLINX + "DispatchedTask")
        .withAttachment()
        .method("run")
        .runIn(action("enterQueued", THIS));
    in(KOTLINX + "DispatchedTaskKt")
        .method("dispatch", "resume")
        .runIn(action("enter", argument(0)));
    in(KOTLINX + "internal/DispatchedContinuation")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "standsFor", THIS, argument(1)))
        .method("resumeWith")
        .runIn(action("enter", THIS));
    in(KOTLINX + "internal/DispatchedContinuationKt")
        .methodIfPresent("resumeCancellableWith", "resumeCancellableWithInternal")
        .runIn(action("enter", argument(0)));
    in(KOTLINX + "intrinsics/UndispatchedKt")
        .method(
            "startCoroutineUndispatched",
            "startUndispatchedOrReturn",
            "startUndispatchedOrReturnIgnoreTimeout")
        .runIn(call(KotlinCoroutines.class, "currentFrame"));

    in(KOTLINX + "InvokeOnCompletion")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        .method("invoke")
        .runIn(call(Tokens.class, "redeem", THIS));
  }

  private static Action action(String name, Operand continuation) {
    return call(KotlinCoroutines.class, name, continuation);
  }
}
