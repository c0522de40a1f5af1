package dev.ambit.libraries.trial.fourth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.io.watch.SimpleWatcher;
import cn.hutool.core.io.watch.WatchMonitor;
import cn.hutool.core.thread.ThreadUtil;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.Resource;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Scratch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import org.apache.commons.compress.archivers.zip.ParallelScatterZipCreator;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.configuration2.reloading.PeriodicReloadingTrigger;
import org.apache.commons.configuration2.reloading.ReloadingController;
import org.apache.commons.configuration2.reloading.ReloadingDetector;

/** Commons Compress, Commons Configuration, Hutool, MockWebServer and Nimbus JOSE. */
public final class ToolsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Commons Compress zips in parallel, as the caller",
        OwnWork.onEachKindOfThread(ToolsCatalogue::zip));
    scenarios.add(
        "Commons Configuration checks for changes", FirstUse.oneByOne(ToolsCatalogue::reloading));
    scenarios.add("Hutool reports new files", FirstUse.queued(ToolsCatalogue::newFiles));
    scenarios.add(
        "Hutool runs a task, as the caller",
        stage ->
            turn -> {
              Probe probe = turn.probe();
              Waits.await(ThreadUtil.execAsync(() -> probe.pass(true)));
            });
    scenarios.add(
        "MockWebServer dispatches requests", FirstUse.oneByOne(ToolsCatalogue::mockWebServer));
    scenarios.add("Nimbus refreshes keys ahead of time", ToolsCatalogue::keys);
  }

  private static Script zip(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      ParallelScatterZipCreator creator = new ParallelScatterZipCreator();
      for (String name : List.of("a", "b", "c")) {
        ZipArchiveEntry entry = new ZipArchiveEntry(name);
        entry.setMethod(ZipArchiveEntry.DEFLATED);
        creator.addArchiveEntry(
            entry, () -> probe.pass(new ByteArrayInputStream(name.getBytes(UTF_8))));
      }
      try (var archive = new ZipArchiveOutputStream(OutputStream.nullOutputStream())) {
        creator.writeTo(archive);
      }
    };
  }

  private static Sender reloading(Stage stage, Witness witness) {
    ReloadingController controller =
        new ReloadingController(
            new ReloadingDetector() {
              @Override
              public boolean isReloadingRequired() {
                witness.seeLatest();
                return false;
              }

              @Override
              public void reloadingPerformed() {}
            });
    var trigger = new PeriodicReloadingTrigger(controller, null, 20, TimeUnit.MILLISECONDS);
    stage.atEnd(trigger::shutdown);
    return message -> trigger.start();
  }

  private static Sender newFiles(Stage stage, Witness witness) throws IOException {
    Path directory = Scratch.directory(stage);
    WatchMonitor monitor = WatchMonitor.create(directory, WatchMonitor.ENTRY_CREATE);
    monitor.setWatcher(
        new SimpleWatcher() {
          @Override
          public void onCreate(WatchEvent<?> event, Path parent) {
            witness.see(event.context().toString());
          }
        });
    monitor.start();
    stage.closing(monitor);
    // Its thread registers the directory, and then waits for events.
    Waits.until(
        () ->
            Arrays.stream(monitor.getStackTrace())
                .anyMatch(it -> it.getMethodName().equals("take")));
    return message -> Files.createFile(directory.resolve(message));
  }

  private static Sender mockWebServer(Stage stage, Witness witness) throws IOException {
    MockWebServer server = stage.closing(new MockWebServer());
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            witness.seeLatest();
            return new MockResponse();
          }
        });
    server.start(Loopback.anyPort().getAddress(), 0);
    return message -> Loopback.get(server.getPort(), message);
  }

  /** Each refresh schedules the next, which must not hold the first caller for ever. */
  private static Script keys(Stage stage) {
    AtomicInteger downloads = new AtomicInteger();
    Supplier<JWKSource<SecurityContext>> keys =
        stage.lazy(
            () -> {
              JWKSource<SecurityContext> source =
                  JWKSourceBuilder.<SecurityContext>create(
                          URI.create("http://" + Loopback.HOST + "/keys").toURL(),
                          url -> {
                            downloads.incrementAndGet();
                            return new Resource(
                                "{\"keys\": [{\"kty\": \"oct\", \"k\": \"dHJpYWw\"}]}",
                                "application/json");
                          })
                      .cache(10_000, 4_000)
                      .refreshAheadCache(5_900, true)
                      .rateLimited(false)
                      .build();
              stage.closing((AutoCloseable) source);
              return source;
            });
    return turn -> {
      assertThat(keys.get().get(new JWKSelector(new JWKMatcher.Builder().build()), null))
          .hasSize(1);
      int before = downloads.get();
      Waits.until(() -> downloads.get() >= before + 2);
      turn.probe().run();
    };
  }
}
