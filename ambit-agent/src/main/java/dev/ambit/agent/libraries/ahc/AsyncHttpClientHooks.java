package dev.ambit.agent.libraries.ahc;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/**
 * AsyncHttpClient. A request's future keeps its frame, through redirects and retries. The handler
 * cannot be wrapped, since the client casts it to its own classes.
 */
public final class AsyncHttpClientHooks extends Table {
  private static final String NETTY = "org/asynchttpclient/netty/";

  public AsyncHttpClientHooks() {
    feature().callsBack("AsyncHandler.onCompleted", "AsyncHandler.onThrowable");
    // A client starts the timers that evict its connections and cookies.
    in("org/asynchttpclient/DefaultAsyncHttpClient").shared("<init>");
    in(NETTY + "NettyResponseFuture").ownedLast("done", "abort", "cancel");
    in(NETTY + "handler/HttpHandler").runIn(call(Tokens.class, "enter", argument(1)), "handleRead");
    in(NETTY + "handler/Http2Handler")
        .runIn(call(Tokens.class, "enter", argument(1)), "?handleRead");
  }
}
