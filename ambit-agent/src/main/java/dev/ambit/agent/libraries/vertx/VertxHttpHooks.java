package dev.ambit.agent.libraries.vertx;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import java.util.List;

/**
 * Vert.x's HTTP server and client. Only what serves a single request has callbacks: a connection's
 * handlers serve everyone. Version 5.1 renamed the classes.
 */
public final class VertxHttpHooks extends Table {
  private static final String HTTP = "io/vertx/core/http/impl/";

  private static final String FROM_5_1 = "io/vertx/core/net/TcpConfig";

  public VertxHttpHooks() {
    feature().callsBack("Handler.handle");
    // The body of a server's request, and of a client's response. Version 3 has no such class.
    inJarOf("io/vertx/core/http/HttpClosedException", HTTP + "HttpEventHandler")
        .callback(0, "chunkHandler", "endHandler", "exceptionHandler");
    in(HTTP + "HttpClientRequestImpl")
        .callback(0, "?exceptionHandler", "drainHandler", "continueHandler");
    in(HTTP + "HttpServerFileUploadImpl").callback(0, "handler", "endHandler", "exceptionHandler");

    for (String version : List.of("Http1xServer", "Http2Server")) {
      exchange("?", in(HTTP + version + "Request"), in(HTTP + version + "Response"));
    }
    exchange("", renamed("http1/Http1ServerRequest"), renamed("http1/Http1ServerResponse"));
    exchange("", renamed("HttpServerRequestImpl"), renamed("HttpServerResponseImpl"));
    // The end of one response begins the connection's next request.
    in(HTTP + "Http1xServerConnection").shared("?responseComplete");
    renamed("http1/Http1ServerConnection").shared("responseComplete");
  }

  private ClassHooks renamed(String name) {
    return in(HTTP + name).since(FROM_5_1);
  }

  private static void exchange(String ifPresent, ClassHooks request, ClassHooks response) {
    request.callback(0, ifPresent + "uploadHandler");
    for (String event : List.of("drain", "exception", "close", "headersEnd", "bodyEnd", "end")) {
      response.callback(0, ifPresent + event + "Handler");
    }
  }
}
