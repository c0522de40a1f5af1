package com.example.tenants;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guide: runs the service under the audit, and then with the file that it wrote. */
class AdoptionIT {
  private static final Pattern PORT = Pattern.compile("Tomcat started on port (\\d+)");

  /** Each path's right answer, in which T stands for the user's tenant. */
  private static final Map<String, String> ANSWERS =
      Map.of(
          "pool", "T T",
          "async", "T",
          "future", "T T",
          "web-client", "T",
          "stream", "T T",
          "run-as", "T billing billing T T",
          "listener", "T",
          "transaction", "T inside T outside");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void theAuditsLinesAloneSendEveryQueryToItsTenantsDatabase(@TempDir Path directory)
      throws Exception {
    Path rules = Files.createDirectory(directory.resolve("META-INF")).resolve("ambit.rules");
    Jvm jvm = Jvm.on(Jdk.current()).options("-Xmx256m");

    Map<String, String> wrong =
        serve(jvm.options("-javaagent:" + Jvm.agentJar() + "=audit:" + rules), 10);

    assertThat(wrong).as("without the lines").containsOnlyKeys(ANSWERS.keySet());
    Files.copy(rules, Path.of("target/audit.rules"), REPLACE_EXISTING);
    assertThat(Files.readAllLines(rules))
        .filteredOn(line -> !line.isEmpty() && !line.startsWith("#"))
        .containsExactlyInAnyOrder(
            "carry com.example.tenants.TenantContext#CURRENT",
            "callback com.example.tenants.Rates#afterNextRefresh(0)");
    assertThat(rules).content().contains("TenantFilter.doFilterInternal").doesNotContain("billing");

    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.add(directory);
    assertThat(serve(jvm.withAgent().classPath(classPath), 200)).isEmpty();
  }

  /** Runs the service for some users, and returns one wrong answer of each path that gave any. */
  private Map<String, String> serve(Jvm jvm, int users) throws Exception {
    Process service =
        jvm.command(TenantApplication.class.getName(), "--server.port=0")
            .redirectErrorStream(true)
            .start();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletableFuture<String> started = new CompletableFuture<>();
      Future<String> log = threads.submit(() -> readLog(service, started));
      String address = "http://127.0.0.1:" + started.get(3, MINUTES) + "/";
      Map<String, String> wrong = new ConcurrentHashMap<>();
      CyclicBarrier together = new CyclicBarrier(users);
      List<Callable<Void>> visits = new ArrayList<>();
      for (int user = 0; user < users; user++) {
        String tenant = "tenant" + user % TenantDatabases.TENANTS;
        visits.add(
            () -> {
              together.await();
              visit(address, tenant, wrong);
              return null;
            });
      }
      for (Future<Void> visit : threads.invokeAll(visits, 5, MINUTES)) {
        visit.get();
      }
      service.toHandle().destroy();
      assertThat(log.get(2, MINUTES)).doesNotContain("WARNING: Ambit", " ERROR ");
      return wrong;
    } finally {
      threads.shutdownNow();
      service.destroyForcibly().waitFor();
    }
  }

  private void visit(String address, String tenant, Map<String, String> wrong) throws Exception {
    for (Map.Entry<String, String> path : ANSWERS.entrySet()) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(address + path.getKey()))
              .header("X-Tenant", tenant)
              .build();
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(path.getKey()).isEqualTo(200);
      if (!response.body().equals(path.getValue().replace("T", tenant))) {
        wrong.put(path.getKey(), tenant + " got " + response.body());
      }
    }
  }

  private static String readLog(Process service, CompletableFuture<String> port)
      throws IOException {
    StringBuilder log = new StringBuilder();
    try (BufferedReader lines = service.inputReader()) {
      for (String line; (line = lines.readLine()) != null; ) {
        log.append(line).append('\n');
        Matcher started = PORT.matcher(line);
        if (started.find()) {
          port.complete(started.group(1));
        }
      }
    } finally {
      port.completeExceptionally(new AssertionError("The service did not start:\n" + log));
    }
    return log.toString();
  }
}
