package dev.ambit.agent.libraries.ttl;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;

/** Adopts each variable that was declared for TTL's agent or wrappers to transmit. */
public final class TtlHooks extends Table {
  private static final String TTL = "com/alibaba/ttl/TransmittableThreadLocal";

  public TtlHooks() {
    feature().otherwise("its variables do not follow tasks");
    in(TTL)
        .method("<init>")
        .onReturn(call(Transmittables.class, "adopt", THIS, THIS))
        .method("?copyValue")
        .divert(call(Transmittables.class, "isEmpty", THIS), call(Transmittables.class, "nothing"));
    in(TTL + "$Transmitter")
        .method("?registerThreadLocal(Ljava/lang/ThreadLocal;Lcom/alibaba/ttl/TtlCopier;Z")
        .onReturn(call(Transmittables.class, "adopt", argument(0), argument(1)))
        .method("?capture", "?replay", "?clear")
        .onEntry(call(Transmittables.class, "listValues"));
  }
}
