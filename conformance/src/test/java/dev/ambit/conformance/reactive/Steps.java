package dev.ambit.conformance.reactive;

import java.util.List;
import kotlin.ResultKt;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlin.coroutines.jvm.internal.SuspendLambda;
import kotlin.jvm.functions.Function2;
import kotlinx.coroutines.CoroutineScope;
import kotlinx.coroutines.DelayKt;
import org.jspecify.annotations.Nullable;

/** A suspending lambda, in the form that the Kotlin compiler gives one: a state machine. */
@SuppressWarnings("serial")
final class Steps extends SuspendLambda
    implements Function2<CoroutineScope, Continuation<? super Unit>, Object> {
  static final Step DELAY = self -> DelayKt.delay(1, self);

  /** One statement. It may call a suspending function, and then returns what that returns. */
  interface Step {
    @Nullable Object run(Continuation<Object> self);
  }

  private final List<Step> steps;
  private int next;

  private Steps(List<Step> steps, @Nullable Continuation<Object> completion) {
    super(2, completion);
    this.steps = steps;
  }

  static Steps of(Step... steps) {
    return new Steps(List.of(steps), null);
  }

  /** Returns a statement that does not suspend. */
  static Step plain(Runnable statement) {
    return self -> {
      statement.run();
      return Unit.INSTANCE;
    };
  }

  @Override
  @SuppressWarnings("unchecked") // The compiler's own lambdas are raw here.
  public Continuation<Unit> create(@Nullable Object receiver, Continuation<?> completion) {
    return (Continuation<Unit>) (Object) new Steps(steps, (Continuation<Object>) completion);
  }

  @Override
  public Object invoke(CoroutineScope receiver, Continuation<? super Unit> completion) {
    return ((Steps) (Object) create(receiver, completion)).invokeSuspend(Unit.INSTANCE);
  }

  @Override
  protected Object invokeSuspend(Object result) {
    ResultKt.throwOnFailure(result);
    while (next < steps.size()) {
      if (steps.get(next++).run(this) == IntrinsicsKt.getCOROUTINE_SUSPENDED()) {
        return IntrinsicsKt.getCOROUTINE_SUSPENDED();
      }
    }
    return Unit.INSTANCE;
  }
}
