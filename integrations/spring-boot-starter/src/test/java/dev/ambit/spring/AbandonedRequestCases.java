package dev.ambit.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.EnableWebFlux;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Real clients that hang up, on Spring MVC and WebFlux, and the bill for their requests. */
class AbandonedRequestCases {
  @RestController
  static class Search implements AutoCloseable {
    final ExecutorService pool = Executors.newFixedThreadPool(2);
    final CompletableFuture<Operation> operation = new CompletableFuture<>();
    final CountDownLatch running = new CountDownLatch(2);
    final CountDownLatch release = new CountDownLatch(1);
    final AtomicInteger begun = new AtomicInteger();

    @Bean
    SimpleMeterRegistry meters() {
      return new SimpleMeterRegistry();
    }

    @GetMapping("/search/{term}")
    CompletableFuture<String> search() {
      List<CompletableFuture<Void>> parts =
          Stream.generate(() -> CompletableFuture.runAsync(this::work, pool)).limit(8).toList();
      Operation current = Operation.getCurrent().orElseThrow();
      current.tag("tenant", "acme");
      operation.complete(current);
      return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
          .thenApply(all -> "found");
    }

    private void work() {
      begun.incrementAndGet();
      running.countDown();
      try {
        release.await();
      } catch (InterruptedException aborted) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void close() {
      pool.shutdownNow();
    }
  }

  @ImportAutoConfiguration({
    AmbitAutoConfiguration.class,
    TomcatServletWebServerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class
  })
  static class Mvc {}

  @EnableWebFlux
  static class Flux {}

  @Test
  void onSpringMvc() throws Exception {
    SpringApplication application = new SpringApplication(Mvc.class, Search.class);
    // Boot's logging system would replace the set-up that the other cases share.
    application.setListeners(List.of());
    try (ConfigurableApplicationContext context =
        application.run(
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--ambit.abort-abandoned-requests=true",
            "--ambit.meter-usage=true")) {
      int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
      Operation operation = hangUp(context, port);

      assertAbortedAndBilled(context, operation);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onWebFlux(boolean asked) {
    new ReactiveWebApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(AmbitAutoConfiguration.class))
        .withUserConfiguration(Flux.class, Search.class)
        .withPropertyValues("ambit.abort-abandoned-requests=" + asked, "ambit.meter-usage=" + asked)
        .run(
            context -> {
              var handler = WebHttpHandlerBuilder.applicationContext(context).build();
              CompletableFuture<Boolean> disconnected = new CompletableFuture<>();
              DisposableServer server =
                  HttpServer.create()
                      .host("127.0.0.1")
                      .port(0)
                      .handle(
                          (in, out) ->
                              new ReactorHttpHandlerAdapter(handler)
                                  .apply(in, out)
                                  .doFinally(signal -> disconnected.complete(true)))
                      .bindNow();
              try {
                Operation operation = hangUp(context, server.port());
                disconnected.get(60, SECONDS);
                if (asked) {
                  assertAbortedAndBilled(context, operation);
                } else {
                  context.getBean(Search.class).release.countDown();
                  operation.whenEnded().toCompletableFuture().get(60, SECONDS);
                  assertThat(context.getBean(Search.class).begun).hasValue(8);
                  assertThat(context.getBean(MeterRegistry.class).getMeters()).isEmpty();
                }
              } finally {
                server.disposeNow();
              }
            });
  }

  private static Operation hangUp(ApplicationContext context, int port) throws Exception {
    Search search = context.getBean(Search.class);
    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
      client.getOutputStream().write("GET /search/x HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
      Operation operation = search.operation.get(60, SECONDS);
      assertThat(search.running.await(60, SECONDS)).isTrue();
      assertThat(new OperationsEndpoint().operations().operations())
          .extracting(OperationsEndpoint.Entry::tags)
          .contains(Map.of("tenant", "acme"));
      return operation;
    }
  }

  private static void assertAbortedAndBilled(ApplicationContext context, Operation operation)
      throws Exception {
    operation.whenEnded().toCompletableFuture().get(60, SECONDS);
    assertThat(operation.isAborted()).isTrue();
    assertThat(context.getBean(Search.class).begun).hasValue(2);

    MeterRegistry meters = context.getBean(MeterRegistry.class);
    String[] route = {"method", "GET", "uri", "/search/{term}"};
    // The meters hear of the end just as this thread does, and this one is recorded last.
    DistributionSummary allocated = meters.summary("ambit.requests.allocated", route);
    for (long start = System.nanoTime();
        allocated.totalAmount() == 0;
        LockSupport.parkNanos(1_000_000)) {
      assertThat(System.nanoTime() - start).isLessThan(SECONDS.toNanos(60));
    }
    assertThat(meters.get("ambit.requests.cpu").tags(route).timer().totalTime(SECONDS))
        .isPositive();
    assertThat(meters.get("ambit.requests.queued").tags(route).timer().count()).isOne();
    assertThat(meters.get("ambit.requests.tasks").tags(route).summary().totalAmount())
        .isGreaterThanOrEqualTo(2);
  }
}
