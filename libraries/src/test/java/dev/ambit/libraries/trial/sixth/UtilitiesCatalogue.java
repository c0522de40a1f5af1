package dev.ambit.libraries.trial.sixth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import feign.AsyncFeign;
import feign.Param;
import feign.RequestLine;
import feign.Util;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.commons.lang3.concurrent.CallableBackgroundInitializer;
import org.apache.commons.lang3.concurrent.MultiBackgroundInitializer;
import org.apache.cxf.workqueue.AutomaticWorkQueueImpl;
import org.codehaus.groovy.runtime.ProcessGroovyMethods;
import org.junit.experimental.ParallelComputer;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.RunListener;
import rx.Observable;
import rx.schedulers.Schedulers;
import rx.subjects.PublishSubject;
import rx.subjects.Subject;

/** Commons Lang, CXF, Feign, Groovy, JUnit 4, RxJava 1 and WireMock. */
public final class UtilitiesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Commons Lang initialises in the background, as the caller",
        OwnWork.onEachKindOfThread(UtilitiesCatalogue::lang));
    scenarios.add("CXF's work queue runs tasks, as the caller", UtilitiesCatalogue::cxf);
    scenarios.add("Feign decodes asynchronous responses", UtilitiesCatalogue::feign);
    scenarios.add(
        "Groovy copies a process's output, as the caller",
        OwnWork.onEachKindOfThread(UtilitiesCatalogue::groovy));
    scenarios.add(
        "JUnit 4 runs tests in parallel, as the caller",
        OwnWork.onEachKindOfThread(UtilitiesCatalogue::junit));
    scenarios.add(
        "RxJava 1 changes schedulers, as the caller",
        OwnWork.onEachKindOfThread(UtilitiesCatalogue::schedulers));
    scenarios.add("RxJava 1 feeds a subscriber from the root", UtilitiesCatalogue::subject);
    scenarios.add(
        "WireMock tells a request listener", FirstUse.oneByOne(UtilitiesCatalogue::wireMock));
  }

  private static Script lang(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(2);
      var all = new MultiBackgroundInitializer();
      for (String name : List.of("first", "second")) {
        all.addInitializer(name, new CallableBackgroundInitializer<>(() -> probe.pass(name)));
      }
      all.start();
      stage.check(all.get().isSuccessful(), "An initialiser failed");
    };
  }

  private static Script cxf(Stage stage) {
    Supplier<AutomaticWorkQueueImpl> queue =
        stage.lazy(
            () -> {
              var made = new AutomaticWorkQueueImpl(16, 0, 1, 1, 60_000);
              stage.atEnd(() -> made.shutdown(false));
              return made;
            });
    return turn -> {
      queue.get().schedule(turn.probe(), 10);
      turn.occupy(queue.get());
      queue.get().execute(turn.heldProbe());
    };
  }

  /** What Feign implements. */
  public interface Echo {
    @RequestLine("GET /{message}")
    CompletableFuture<String> echo(@Param("message") String message);
  }

  private static Script feign(Stage outer) throws Exception {
    String server =
        Peers.http(
            outer,
            exchange -> {
              try (exchange) {
                byte[] body = exchange.getRequestURI().getPath().substring(1).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
              }
            });
    return FirstUse.queued(
            (stage, witness) -> {
              Echo client =
                  AsyncFeign.builder()
                      .decoder(
                          (response, type) -> {
                            String message = Util.toString(response.body().asReader(UTF_8));
                            witness.see(message);
                            return message;
                          })
                      .target(Echo.class, "http://" + server);
              // The decoder runs on the sender's thread if the response has come already.
              ExecutorService pool = stage.executor(Executors.newCachedThreadPool());
              return message -> pool.execute(() -> stage.keep(client.echo(message)));
            })
        .setUp(outer);
  }

  private static Script groovy(Stage stage) {
    return turn -> {
      Probe probe = turn.probe();
      Appendable output =
          new StringWriter() {
            @Override
            public void write(String text) {
              probe.run();
            }
          };
      ProcessGroovyMethods.waitForProcessOutput(
          ProcessGroovyMethods.execute("echo trial"), output, output);
    };
  }

  private static Script junit(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(2);
      JUnitCore runner = new JUnitCore();
      runner.addListener(
          new RunListener() {
            @Override
            public void testStarted(Description test) {
              probe.run();
            }
          });
      stage.check(
          runner.run(ParallelComputer.methods(), Steps.class).wasSuccessful(), "A test failed");
    };
  }

  /** What JUnit 4 runs. */
  public static final class Steps {
    @org.junit.Test
    public void plain() {}

    @org.junit.Test(timeout = 30_000)
    public void timed() {}
  }

  private static Script schedulers(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(6);
      Observable.range(0, 3)
          .map(probe::pass)
          .subscribeOn(Schedulers.io())
          .observeOn(Schedulers.computation())
          .map(probe::pass)
          .toBlocking()
          .last();
    };
  }

  private static Script subject(Stage stage) {
    Witness witness = new Witness(stage);
    Subject<String, String> bus = PublishSubject.<String>create().toSerialized();
    stage.atEnd(bus.observeOn(Schedulers.io()).subscribe(witness::see)::unsubscribe);
    return witness.queued(bus::onNext);
  }

  private static Sender wireMock(Stage stage, Witness witness) {
    var server =
        new WireMockServer(
            WireMockConfiguration.options().bindAddress(Loopback.HOST).dynamicPort());
    server.addMockServiceRequestListener(
        (request, response) -> witness.see(request.getUrl().substring(1)));
    server.start();
    stage.atEnd(server::stop);
    server.stubFor(WireMock.get(WireMock.anyUrl()).willReturn(WireMock.ok()));
    return message -> Loopback.get(server.port(), message);
  }
}
