package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.weave.Action;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Every publisher and subscriber of Reactive Streams, {@code Flow}, Reactor, RxJava and Mutiny,
 * whoever wrote it. The JDK's own are not among them.
 */
final class SubscriberHooks {
  private SubscriberHooks() {}

  /** Returns hooks that are all optional, and harmless in an object that has not subscribed. */
  static ClassHooks ofSignals() {
    List<String> subscribers = new ArrayList<>();
    Collections.addAll(
        subscribers,
        "java/util/concurrent/Flow$Subscriber",
        "io/smallrye/mutiny/subscription/UniSubscriber",
        "io/smallrye/mutiny/subscription/MultiSubscriber",
        "org/reactivestreams/Subscriber",
        "reactor/core/CoreSubscriber");
    for (String rx : List.of("io/reactivex/", "io/reactivex/rxjava3/core/")) {
      for (String kind : List.of("", "Single", "Maybe", "Completable")) {
        subscribers.add(rx + kind + "Observer");
      }
      subscribers.add(rx + "FlowableSubscriber");
    }
    ClassHooks hooks = new ClassHooks("");
    Action subscribing = call(Subscribers.class, "subscribing", argument(0));
    for (String type : subscribers) {
      hooks.method("?subscribe(L" + type + ";").onEntry(subscribing);
    }
    Action leave = call(Subscribers.class, "leave", SAVED);
    return hooks
        .method("?subscribeOrReturn(Lreactor/core/CoreSubscriber;")
        .onReturn(call(Subscribers.class, "passedOn", RESULT))
        .method(
            "?subscribe([Lorg/reactivestreams/Subscriber;",
            "?subscribe([Lreactor/core/CoreSubscriber;")
        .onEntry(call(Subscribers.class, "allSubscribing", argument(0)))
        .around(call(Subscribers.class, "item", THIS, ATTACHED), leave, "?onItem(L")
        .method("?onSubscribe(", "?onNext(", "?tryOnNext(", "?request(J)", "?poll()")
        .onEntry(call(Subscribers.class, "signal", ATTACHED).into(SAVED))
        .onExit(leave)
        .around(
            call(Subscribers.class, "lastSignal", THIS, ATTACHED),
            leave,
            "?onError(Ljava/lang/Throwable;)",
            "?onComplete()",
            "?onSuccess(",
            "?cancel()",
            "?dispose()",
            "?onFailure(Ljava/lang/Throwable;)",
            "?onCompletion()V");
  }

  /**
   * Hooks an operator that subscribes to its source once. From that call on, the method may be in
   * the root.
   */
  static void shares(ClassHooks operator, String method, String site) {
    operator
        .fence(method)
        .method("<init>")
        .onReturn(call(Subscribers.class, "assembled", THIS))
        .method(method)
        .beforeCall(site, call(Subscribers.class, "connecting", THIS, ATTACHED).into(SAVED))
        .onExit(call(Subscribers.class, "leave", SAVED));
  }
}
