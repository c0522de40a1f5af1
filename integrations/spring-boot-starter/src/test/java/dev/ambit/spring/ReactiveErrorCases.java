package dev.ambit.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import io.micrometer.observation.ObservationRegistry;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What WebFlux's two kinds of exception handler see, for each way in which a request can fail. */
class ReactiveErrorCases {
  @EnableWebFlux
  @RestController
  static class Application {
    final ObservationRegistry observations = ObservationRegistry.create();
    final CompletableFuture<Boolean> waiting = new CompletableFuture<>();
    final CompletableFuture<Boolean> stranger = new CompletableFuture<>();
    final CompletableFuture<String> inController = new CompletableFuture<>();
    final CompletableFuture<String> outsideFilters = new CompletableFuture<>();

    private String state() {
      Authentication user = SecurityContextHolder.getContext().getAuthentication();
      return "%s %s %s %s observed=%s"
          .formatted(
              Operation.getCurrent().map(Operation::name).orElse("root"),
              MDC.get("reached"),
              user == null ? "nobody" : user.getName(),
              LocaleContextHolder.getLocale(),
              observations.getCurrentObservation() != null);
    }

    @Bean
    ObservationRegistry observations() {
      observations.observationConfig().observationHandler(context -> true);
      return observations;
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    WebFilter outer() {
      return (exchange, chain) -> {
        MDC.put("reached", "outer");
        return switch (exchange.getRequest().getPath().value()) {
          case "/refused" -> Mono.delay(Duration.ofMillis(1)).then(failure());
          case "/afterwards" -> chain.filter(exchange).then(failure());
          case "/slow" -> chain.filter(exchange).timeout(Mono.fromFuture(stranger));
          default -> chain.filter(exchange);
        };
      };
    }

    /**
     * Stands where Spring Security's chain does, and changes threads as its password check does.
     */
    @Bean
    @Order(-100)
    WebFilter signIn() {
      Authentication user = new TestingAuthenticationToken("ada", "");
      return (exchange, chain) ->
          chain
              .filter(exchange)
              .subscribeOn(Schedulers.boundedElastic())
              .contextWrite(ReactiveSecurityContextHolder.withAuthentication(user));
    }

    @Bean
    WebFilter inner() {
      return (exchange, chain) -> {
        MDC.put("reached", "inner");
        return chain.filter(exchange);
      };
    }

    private static Mono<Void> failure() {
      return Mono.error(new IllegalStateException("on purpose"));
    }

    @PostMapping("/thrown")
    void thrown() {
      MDC.put("reached", "controller");
      throw new IllegalStateException("on purpose");
    }

    @PostMapping("/timer")
    Mono<Void> timer() {
      MDC.put("reached", "controller");
      return Mono.delay(Duration.ofMillis(1)).then(failure());
    }

    @PostMapping("/stranger")
    Mono<Void> stranger() {
      MDC.put("reached", "controller");
      return Mono.fromFuture(stranger).doOnRequest(n -> waiting.complete(true)).then(failure());
    }

    @PostMapping("/body")
    Mono<Void> body(@RequestBody Mono<String> body) {
      MDC.put("reached", "controller");
      return body.doOnRequest(n -> waiting.complete(true)).then(failure());
    }

    @PostMapping("/slow")
    Mono<Void> slow() {
      waiting.complete(true);
      return Mono.never();
    }

    @PostMapping("/afterwards")
    void afterwards() {
      MDC.put("reached", "controller");
    }

    @ExceptionHandler
    void passOn(IllegalStateException failure) {
      inController.complete(state());
      throw failure;
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    WebExceptionHandler errors() {
      return (exchange, failure) ->
          Mono.delay(Duration.ofMillis(1))
              .doOnNext(tick -> outsideFilters.complete(state()))
              .then();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "/thrown,     controller ada, true",
    "/timer,      controller ada, true",
    "/stranger,   controller ada, true",
    "/body,       controller ada, true",
    "/afterwards, controller ada, false",
    "/missing,    inner ada,      false",
    "/slow,       inner ada,      false",
    "/refused,    outer nobody,   false",
  })
  void handlersHaveTheRequestsState(String path, String tagAndUser, boolean controllerFails) {
    String expected = "POST " + path + " " + tagAndUser + " nb observed=true";
    new ReactiveWebApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(AmbitAutoConfiguration.class))
        .withUserConfiguration(Application.class)
        .run(
            context -> {
              Application application = context.getBean(Application.class);

              assertThat(post(context, path)).isEqualTo(expected);
              assertThat(application.inController.getNow(null))
                  .isEqualTo(controllerFails ? expected : null);
            });
  }

  /** Returns what the exception handler outside the filters saw. */
  private static String post(ApplicationContext context, String path) throws Exception {
    Application application = context.getBean(Application.class);
    var handler = WebHttpHandlerBuilder.applicationContext(context).build();
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .handle(new ReactorHttpHandlerAdapter(handler))
            .bindNow();
    try (Socket client = new Socket(server.host(), server.port())) {
      String head = " HTTP/1.1\r\nHost: x\r\nAccept-Language: nb\r\nContent-Length: 1\r\n\r\n";
      client.getOutputStream().write(("POST " + path + head).getBytes(UTF_8));
      CompletableFuture.anyOf(application.waiting, application.outsideFilters).get(60, SECONDS);
      client.getOutputStream().write('x');
      application.stranger.complete(true);
      return application.outsideFilters.get(60, SECONDS);
    } finally {
      server.disposeNow();
    }
  }
}
