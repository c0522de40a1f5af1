package dev.ambit.quarkus;

import dev.ambit.vertx.ScopeHandler;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Locale;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Puts a {@link ScopeHandler} in front of the application's routes, filters and endpoints. Quarkus
 * finds this bean by itself.
 */
@Singleton
public class ScopeRoute {
  /**
   * The name of a configuration property, read at start-up. If it is {@code true}, a request's
   * operation is {@linkplain ScopeHandler#abortingAbandoned() aborted} when its client has gone.
   */
  public static final String ABORT_ABANDONED = "ambit.abort-abandoned-requests";

  ScopeRoute() {}

  void install(@Observes Router router) {
    // Quarkus's own conversion would take a misspelt value for false.
    String setting =
        ConfigProvider.getConfig().getOptionalValue(ABORT_ABANDONED, String.class).orElse("");
    ScopeHandler handler =
        switch (setting.strip().toLowerCase(Locale.ROOT)) {
          case "true" -> ScopeHandler.abortingAbandoned();
          case "false", "" -> ScopeHandler.create();
          default ->
              throw new IllegalArgumentException(
                  "The property " + ABORT_ABANDONED + " must be true or false, but is " + setting);
        };
    router.route().order(Integer.MIN_VALUE).handler(handler);
  }
}
