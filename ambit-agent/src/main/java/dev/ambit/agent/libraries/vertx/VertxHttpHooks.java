package dev.ambit.agent.libraries.vertx;

import dev.ambit.agent.rules.Table;
import java.util.List;

/**
 * Vert.x's HTTP server and client. Only what serves a single request has callbacks: a connection's
 * handlers serve everyone. The optional classes have one name in version 4 and another in 5.
 */
public final class VertxHttpHooks extends Table {
  private static final String HTTP = "io/vertx/core/http/impl/";

  public VertxHttpHooks() {
    feature().callsBack("Handler.handle");
    // The body of a server's request, and of a client's response. Version 3 has no such class.
    inJarOf("io/vertx/core/http/HttpClosedException", HTTP + "HttpEventHandler")
        .callback(0, "chunkHandler", "endHandler", "exceptionHandler");
    in(HTTP + "HttpClientRequestImpl")
        .callback(0, "?exceptionHandler", "drainHandler", "continueHandler");
    in(HTTP + "HttpServerFileUploadImpl").callback(0, "handler", "endHandler", "exceptionHandler");

    for (String version : List.of("Http1x", "Http2", "http1/Http1")) {
      exchange(version + "ServerRequest", version + "ServerResponse");
    }
    exchange("HttpServerRequestImpl", "HttpServerResponseImpl");

    // The end of one response begins the connection's next request.
    in(HTTP + "Http1xServerConnection").shared("?responseComplete");
    in(HTTP + "http1/Http1ServerConnection").shared("?responseComplete");
  }

  private void exchange(String request, String response) {
    in(HTTP + request).callback(0, "?uploadHandler");
    in(HTTP + response)
        .callback(0, "?drainHandler", "?exceptionHandler", "?closeHandler")
        .callback(0, "?headersEndHandler", "?bodyEndHandler", "?endHandler");
  }
}
