package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.runtime.Subscribers;
import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.Table;

/** Every publisher and subscriber of Reactive Streams, Reactor and RxJava, whoever wrote it. */
public final class SubscriberHooks extends Table {
  public SubscriberHooks() {
    in(FAMILY)
        .methodIfPresent(
            "subscribe(Lorg/reactivestreams/Subscriber;",
            "subscribe(Lreactor/core/CoreSubscriber;",
            "subscribeOrReturn(Lreactor/core/CoreSubscriber;",
            "subscribe(Lio/reactivex/rxjava3/core/")
        .onEntry(call(Subscribers.class, "subscribing", argument(0)))
        .methodIfPresent(
            "subscribe([Lorg/reactivestreams/Subscriber;",
            "subscribe([Lreactor/core/CoreSubscriber;")
        .onEntry(call(Subscribers.class, "allSubscribing", argument(0)))
        .methodIfPresent("onSubscribe(", "onNext(", "tryOnNext(", "request(J)", "poll()")
        .onEntry(call(Subscribers.class, "signal", ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED))
        .methodIfPresent(
            "onError(Ljava/lang/Throwable;)", "onComplete()", "onSuccess(", "cancel()", "dispose()")
        .onEntry(call(Subscribers.class, "lastSignal", THIS, ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED));
  }

  /** Hooks an operator that subscribes to its source once, at the end of the given method. */
  static void shares(ClassHooks operator, String method, String site) {
    operator
        .method("<init>")
        .onReturn(call(Subscribers.class, "assembled", THIS))
        .method(method)
        .beforeCall(site, call(Subscribers.class, "connecting", ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED));
  }
}
