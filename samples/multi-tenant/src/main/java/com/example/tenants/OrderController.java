package com.example.tenants;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.PreDestroy;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Each path queries the database from another kind of thread. */
@RestController
class OrderController {
  private final ExecutorService pool = Executors.newFixedThreadPool(4);
  private final WebClient client = WebClient.create();
  private final Orders orders;
  private final Rates rates;
  private final TransactionTemplate transactions;

  OrderController(Orders orders, Rates rates, DataSource databases) {
    this.orders = orders;
    this.rates = rates;
    this.transactions = new TransactionTemplate(new DataSourceTransactionManager(databases));
  }

  @GetMapping("/pool")
  String pool() throws Exception {
    return orders.query() + " " + pool.submit(orders::query).get();
  }

  @GetMapping("/async")
  CompletableFuture<String> async() {
    return orders.queryLater();
  }

  @GetMapping("/future")
  CompletableFuture<String> future() {
    return CompletableFuture.supplyAsync(orders::query, pool)
        .thenApplyAsync(
            first -> first + " " + orders.query(),
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, pool));
  }

  @GetMapping("/web-client")
  Mono<String> webClient(HttpServletRequest request) {
    return client
        .get()
        .uri("http://127.0.0.1:{port}/ping", request.getLocalPort())
        .retrieve()
        .bodyToMono(String.class)
        .publishOn(Schedulers.boundedElastic())
        .map(pong -> orders.query());
  }

  @GetMapping("/ping")
  String ping() {
    return "pong";
  }

  @GetMapping("/stream")
  StreamingResponseBody stream() {
    return out -> {
      out.write(orders.query().getBytes(UTF_8));
      out.flush();
      out.write((" " + orders.query()).getBytes(UTF_8));
    };
  }

  /** Queries as the tenant, then twice as billing, and then twice more as the tenant. */
  @GetMapping("/run-as")
  String runAs() {
    CompletableFuture<String> before = onPool();
    String during = TenantContext.runAs("billing", () -> onPool().join() + " " + orders.query());
    return String.join(" ", before.join(), during, onPool().join(), orders.query());
  }

  @GetMapping("/listener")
  CompletableFuture<String> listener() {
    CompletableFuture<String> result = new CompletableFuture<>();
    rates.afterNextRefresh(() -> result.complete(orders.query()));
    return result;
  }

  /** A task has its request's tenant, but not its transaction. */
  @GetMapping("/transaction")
  String transaction() {
    return transactions.execute(
        status -> describe() + " " + CompletableFuture.supplyAsync(this::describe, pool).join());
  }

  private String describe() {
    boolean active = TransactionSynchronizationManager.isActualTransactionActive();
    return orders.query() + (active ? " inside" : " outside");
  }

  private CompletableFuture<String> onPool() {
    return CompletableFuture.supplyAsync(orders::query, pool);
  }

  @PreDestroy
  void stop() {
    pool.shutdown();
  }
}
