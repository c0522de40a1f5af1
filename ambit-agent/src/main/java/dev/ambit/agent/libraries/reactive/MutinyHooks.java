package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.libraries.reactive.SubscriberHooks.shares;

import dev.ambit.agent.rules.Table;

/** Mutiny's sharing operators. Signals are in {@link SubscriberHooks}. */
public final class MutinyHooks extends Table {
  private static final String OPERATORS = "io/smallrye/mutiny/operators/";

  public MutinyHooks() {
    feature().callsBack(".subscribe", ".withSubscriber");
    shares(in(OPERATORS + "uni/UniMemoizeOp"), "subscribe", ".withSubscriber");
    shares(in(OPERATORS + "multi/MultiCacheOp"), "subscribe", ".withSubscriber");
    shares(in(OPERATORS + "multi/multicast/MultiPublishOp"), "connect", ".subscribe");
    shares(in(OPERATORS + "multi/replay/ReplayOperator"), "subscribe", ".subscribe");
  }
}
