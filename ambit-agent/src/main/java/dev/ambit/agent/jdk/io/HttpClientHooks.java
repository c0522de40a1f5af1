package dev.ambit.agent.jdk.io;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/**
 * The JDK's HTTP client. An exchange runs in the root, because its connection is pooled or shared,
 * and enters its caller's scope for the caller's code: the cookie handler and authenticator, the
 * body handler and its subscriber.
 */
public final class HttpClientHooks extends Table {
  public HttpClientHooks() {
    in("jdk/internal/net/http/MultiExchange")
        .withAttachment()
        .method("<init>")
        .beforeWrite(
            ".responseHandler",
            call(BodyHandlers.class, "bind", RECEIVER, callArgument(0)).into(callArgument(0)))
        .shared("responseAsync")
        .runIn(call(Tokens.class, "enter", THIS), "requestFilters", "responseFilters");
  }
}
