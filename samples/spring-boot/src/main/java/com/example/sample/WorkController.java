package com.example.sample;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What the sample does on every server. */
@RestController
@SuppressWarnings("FutureReturnValueIgnored") // The work is meant to outlive the response.
class WorkController {
  private final ExecutorService pool;
  private final Mailer mailer;
  private final Gate gate;
  private final Witness witness;
  private final ObjectProvider<Catalogue> catalogue;

  WorkController(
      @Qualifier("pool") ExecutorService pool,
      Mailer mailer,
      Gate gate,
      Witness witness,
      ObjectProvider<Catalogue> catalogue) {
    this.pool = pool;
    this.mailer = mailer;
    this.gate = gate;
    this.witness = witness;
    this.catalogue = catalogue;
  }

  /** Hands work off in five ways, and answers before any of it has run. */
  @GetMapping("/work")
  String work(@RequestParam String id, Locale locale) {
    Locale.setDefault(locale);
    catalogue.getObject();

    pool.execute(afterTheGate(id, "pool"));
    mailer.send(afterTheGate(id, "async"));
    new Thread(afterTheGate(id, "thread")).start();
    CompletableFuture.runAsync(gate::await, pool).thenRun(() -> witness.record(id, "stage"));
    gate.opening().thenRun(() -> witness.record(id, "shared future"));
    return id;
  }

  private Runnable afterTheGate(String id, String via) {
    return () -> {
      gate.await();
      witness.record(id, via);
      // Neither this task's siblings nor the other requests of the session may notice.
      SecurityContextHolder.getContext().setAuthentication(null);
    };
  }

  /** Answers asynchronously, from two of Reactor's schedulers. */
  @GetMapping("/reactor")
  Mono<String> reactor(@RequestParam String id) {
    return Mono.delay(Duration.ofMillis(1))
        .publishOn(Schedulers.boundedElastic())
        .doOnNext(tick -> witness.record(id, "reactor"))
        .thenReturn(id);
  }

  @GetMapping("/fail")
  String fail() {
    throw new IllegalStateException("This request always fails");
  }

  @PostMapping("/gate")
  void openTheGate() {
    gate.open();
  }

  @GetMapping("/readings")
  List<Map<String, String>> readings(@RequestParam String of) {
    return witness.readings(of);
  }

  @GetMapping("/baskets")
  Map<String, Integer> baskets() {
    return Map.of("destroyed", Basket.DESTROYED.get(), "made", Basket.MADE.get());
  }
}
