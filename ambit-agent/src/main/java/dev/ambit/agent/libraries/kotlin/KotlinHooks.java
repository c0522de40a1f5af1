package dev.ambit.agent.libraries.kotlin;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;

/** The continuations of Kotlin's standard library. Dispatchers are in {@link KotlinxHooks}. */
public final class KotlinHooks extends Table {
  private static final String INTERNAL = "kotlin/coroutines/jvm/internal/";

  public KotlinHooks() {
    feature().callsBack(".invokeSuspend");
    in(INTERNAL + "BaseContinuationImpl")
        .runIn(call(KotlinCoroutines.class, "resume", ATTACHED), "resumeWith");
    in(INTERNAL + "ContinuationImpl")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "created", THIS, argument(0)))
        .method("releaseIntercepted")
        .onEntry(call(KotlinCoroutines.class, "finished", THIS));
    in(INTERNAL + "RestrictedContinuationImpl")
        .method("<init>")
        .onReturn(call(KotlinCoroutines.class, "sequenceCreated", THIS));
    in("kotlin/coroutines/SafeContinuation")
        .method("getOrThrow")
        .onEntry(call(KotlinCoroutines.class, "suspending", field("delegate")));
  }
}
