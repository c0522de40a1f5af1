package dev.ambit.benchmarks.servers;

import dev.ambit.vertx.ScopeHandler;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;

/** The service on Vert.x Web. */
public final class VertxService {
  private VertxService() {}

  public static void main(String[] arguments) throws Exception {
    Vertx vertx = Vertx.vertx();
    Router router = Router.router(vertx);
    if (Service.WITH_AMBIT) {
      router.route().handler(ScopeHandler.create());
    }
    router
        .get("/hello")
        .handler(
            request ->
                Future.fromCompletionStage(Service.answerLater(), vertx.getOrCreateContext())
                    .onSuccess(request::end));
    Service.serve(
        vertx
            .createHttpServer()
            .requestHandler(router)
            .listen(0, Service.HOST)
            .await()
            .actualPort());
  }
}
