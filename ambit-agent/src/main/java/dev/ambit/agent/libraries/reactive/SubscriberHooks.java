package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.Table;

/**
 * Every publisher and subscriber of Reactive Streams, {@code Flow}, Reactor, RxJava and Mutiny,
 * whoever wrote it. The JDK's own are not among them.
 */
public final class SubscriberHooks extends Table {
  public SubscriberHooks() {
    in(FAMILY)
        .methodIfPresent(
            "subscribe(Ljava/util/concurrent/Flow$Subscriber;",
            "subscribe(Lio/smallrye/mutiny/subscription/UniSubscriber;",
            "subscribe(Lio/smallrye/mutiny/subscription/MultiSubscriber;",
            "subscribe(Lorg/reactivestreams/Subscriber;",
            "subscribe(Lreactor/core/CoreSubscriber;",
            "subscribeOrReturn(Lreactor/core/CoreSubscriber;",
            "subscribe(Lio/reactivex/rxjava3/core/Observer;",
            "subscribe(Lio/reactivex/rxjava3/core/SingleObserver;",
            "subscribe(Lio/reactivex/rxjava3/core/MaybeObserver;",
            "subscribe(Lio/reactivex/rxjava3/core/CompletableObserver;",
            "subscribe(Lio/reactivex/rxjava3/core/FlowableSubscriber;")
        .onEntry(call(Subscribers.class, "subscribing", argument(0)))
        .methodIfPresent(
            "subscribe([Lorg/reactivestreams/Subscriber;",
            "subscribe([Lreactor/core/CoreSubscriber;")
        .onEntry(call(Subscribers.class, "allSubscribing", argument(0)))
        .methodIfPresent("onSubscribe(", "onNext(", "tryOnNext(", "request(J)", "poll()")
        .onEntry(call(Subscribers.class, "signal", ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED))
        .methodIfPresent(
            "onError(Ljava/lang/Throwable;)",
            "onComplete()",
            "onSuccess(",
            "cancel()",
            "dispose()",
            "onFailure(Ljava/lang/Throwable;)",
            "onCompletion()V")
        .onEntry(call(Subscribers.class, "lastSignal", THIS, ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED))
        .methodIfPresent("onItem(L")
        .onEntry(call(Subscribers.class, "item", THIS, ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED));
  }

  /**
   * Hooks an operator that subscribes to its source once. From that call on, the method may be in
   * the root.
   */
  static void shares(ClassHooks operator, String method, String site) {
    operator
        .method("<init>")
        .onReturn(call(Subscribers.class, "assembled", THIS))
        .method(method)
        .beforeCall(site, call(Subscribers.class, "connecting", THIS, ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED));
  }
}
