package dev.ambit.agent.libraries.kotlin;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;

/** The places where kotlinx.coroutines suspends, queues and resumes a coroutine. */
public final class KotlinxHooks extends Table {
  private static final String KOTLINX = "kotlinx/coroutines/";

  public KotlinxHooks() {
    feature().callsBack(".resumeWith");
    in(KOTLINX + "CancellableContinuationImpl")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "standsFor", THIS, argument(0)))
        .method("getResult")
        .onEntry(action("suspending", THIS))
        .runIn(action("enter", THIS), "callCancelHandler");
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

    in(KOTLINX + "DispatchedTask").withAttachment().runIn(action("enterQueued", THIS), "run");
    in(KOTLINX + "DispatchedTaskKt").runIn(action("enter", argument(0)), "dispatch", "resume");
    in(KOTLINX + "internal/DispatchedContinuation")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "standsFor", THIS, argument(1)))
        .runIn(action("enter", THIS), "resumeWith");
    in(KOTLINX + "internal/DispatchedContinuationKt")
        .runIn(action("enter", argument(0)), "?resumeCancellableWith")
        .formerly("resumeCancellableWith")
        .runIn(action("enter", argument(0)), "resumeCancellableWithInternal");
    in(KOTLINX + "intrinsics/UndispatchedKt")
        .runIn(
            call(KotlinCoroutines.class, "currentFrame"),
            "startCoroutineUndispatched",
            "startUndispatchedOrReturn",
            "startUndispatchedOrReturnIgnoreTimeout");

    in(KOTLINX + "InvokeOnCompletion").ownedLast("invoke");
  }

  private static Action action(String name, Operand continuation) {
    return call(KotlinCoroutines.class, name, continuation);
  }
}
