package com.example.sample;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What the sample does in Spring MVC alone. */
@RestController
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
class NoteController {
  private final EntityManager entities;
  private final EntityManagerFactory factory;
  private final ExecutorService pool;
  private final Witness witness;

  NoteController(
      EntityManager entities,
      EntityManagerFactory factory,
      @Qualifier("pool") ExecutorService pool,
      Witness witness) {
    this.entities = entities;
    this.factory = factory;
    this.pool = pool;
    this.witness = witness;
  }

  /** Writes a row and, before the commit, compares what this thread and a pool's thread have. */
  @PostMapping("/notes")
  @Transactional
  public Map<String, String> write(@RequestParam String id)
      throws ExecutionException, InterruptedException {
    entities.persist(new Note(id));
    entities.flush();
    return Map.of("here", describe(id), "pool", pool.submit(() -> describe(id)).get());
  }

  private String describe(String id) {
    return "visit=%s transaction=%s session=%s row=%s"
        .formatted(
            MDC.get("visit"),
            TransactionSynchronizationManager.isActualTransactionActive(),
            TransactionSynchronizationManager.hasResource(factory),
            entities.find(Note.class, id) != null);
  }

  /** Answers asynchronously, from Spring MVC's executor. */
  @GetMapping("/callable")
  public Callable<String> callable(@RequestParam String id) {
    return () -> {
      witness.record(id, "callable");
      return id;
    };
  }
}
