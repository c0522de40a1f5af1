package dev.ambit.libraries.trial.fourth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.netflix.spectator.api.DefaultRegistry;
import com.netflix.spectator.api.Registry;
import com.netflix.spectator.api.patterns.PolledMeter;
import com.rollbar.api.payload.Payload;
import com.rollbar.api.payload.data.body.Message;
import com.rollbar.notifier.Rollbar;
import com.rollbar.notifier.config.ConfigBuilder;
import com.rollbar.notifier.sender.BufferedSender;
import com.rollbar.notifier.sender.SyncSender;
import com.rollbar.notifier.sender.listener.SenderListener;
import com.rollbar.notifier.sender.result.Response;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.testing.Jdk;
import io.jaegertracing.internal.JaegerSpan;
import io.jaegertracing.internal.JaegerTracer;
import io.jaegertracing.internal.reporters.RemoteReporter;
import io.jaegertracing.internal.samplers.ConstSampler;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import okhttp3.OkHttpClient;
import org.influxdb.BatchOptions;
import org.influxdb.InfluxDB;
import org.influxdb.InfluxDBFactory;
import org.influxdb.dto.Point;
import org.jboss.logmanager.handlers.AsyncHandler;

/** InfluxDB, Jaeger, JBoss LogManager, OpenTelemetry's SDK, Prometheus, Rollbar and Spectator. */
public final class TelemetryCatalogue implements Catalogue {
  private static final Duration SOON = Duration.ofMillis(20);

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "InfluxDB writes batches",
        stage -> {
          String server = Peers.collector(stage);
          return FirstUse.oneByOne((sameStage, witness) -> influx(stage, witness, server))
              .setUp(stage);
        });
    scenarios.add("Jaeger reports spans", FirstUse.queued(TelemetryCatalogue::jaeger));
    scenarios.add(
        "JBoss LogManager's async handler publishes",
        FirstUse.queued(TelemetryCatalogue::logManager));
    scenarios.add(
        "OpenTelemetry exports batches of spans",
        FirstUse.queued(TelemetryCatalogue::openTelemetry));
    scenarios.add(
        "Prometheus collects for a scrape", FirstUse.oneByOne(TelemetryCatalogue::prometheus));
    scenarios.add(
        "Rollbar reports uploads",
        stage -> {
          String server =
              Peers.http(
                  stage,
                  exchange -> {
                    try (exchange) {
                      exchange.getRequestBody().readAllBytes();
                      exchange.sendResponseHeaders(200, 0);
                      exchange
                          .getResponseBody()
                          .write("{\"err\": 0, \"result\": {\"uuid\": \"1\"}}".getBytes(UTF_8));
                    }
                  });
          return FirstUse.queued((sameStage, witness) -> rollbar(stage, witness, server))
              .setUp(stage);
        });
    scenarios.add("Spectator polls a gauge", FirstUse.oneByOne(TelemetryCatalogue::spectator));
  }

  /** Spares JBoss LogManager a look-up of this machine's name. */
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Djboss.qualified.host.name=trial");
  }

  private static Sender influx(Stage stage, Witness witness, String server) {
    OkHttpClient.Builder http =
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  witness.seeLatest();
                  return chain.proceed(chain.request());
                });
    InfluxDB influx = stage.closing(InfluxDBFactory.connect("http://" + server, http));
    influx.setDatabase("trial").enableBatch(BatchOptions.DEFAULTS.flushDuration(20));
    return message -> influx.write(Point.measurement(message).addField("count", 1L).build());
  }

  private static Sender jaeger(Stage stage, Witness witness) {
    var sender =
        new io.jaegertracing.spi.Sender() {
          @Override
          public int append(JaegerSpan span) {
            witness.see(span.getOperationName());
            return 1;
          }

          @Override
          public int flush() {
            return 0;
          }

          @Override
          public int close() {
            return 0;
          }
        };
    JaegerTracer tracer =
        stage.closing(
            new JaegerTracer.Builder("trial")
                .withReporter(new RemoteReporter.Builder().withSender(sender).build())
                .withSampler(new ConstSampler(true))
                .withTag("hostname", "trial")
                .withTag("ip", Loopback.HOST)
                .build());
    return message -> tracer.buildSpan(message).start().finish();
  }

  private static Sender logManager(Stage stage, Witness witness) {
    AsyncHandler async = new AsyncHandler();
    async.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            witness.see(line.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
    stage.atEnd(async::close);
    return message -> async.publish(new LogRecord(Level.INFO, message));
  }

  private static Sender openTelemetry(Stage stage, Witness witness) {
    SpanExporter exporter =
        new SpanExporter() {
          @Override
          public CompletableResultCode export(Collection<SpanData> spans) {
            spans.forEach(span -> witness.see(span.getName()));
            return CompletableResultCode.ofSuccess();
          }

          @Override
          public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
          }

          @Override
          public CompletableResultCode shutdown() {
            return CompletableResultCode.ofSuccess();
          }
        };
    SdkTracerProvider tracers =
        stage.closing(
            SdkTracerProvider.builder()
                .addSpanProcessor(
                    BatchSpanProcessor.builder(exporter).setScheduleDelay(SOON).build())
                .build());
    return message -> tracers.get("trial").spanBuilder(message).startSpan().end();
  }

  private static Sender prometheus(Stage stage, Witness witness) throws IOException {
    CollectorRegistry registry = new CollectorRegistry();
    registry.register(
        new Collector() {
          @Override
          public List<MetricFamilySamples> collect() {
            witness.seeLatest();
            return List.of();
          }
        });
    HTTPServer server = stage.closing(new HTTPServer(Loopback.anyPort(), registry));
    return message -> Loopback.get(server.getPort(), "metrics");
  }

  private static Sender rollbar(Stage stage, Witness witness, String server) {
    String endpoint = "http://" + server + "/";
    BufferedSender sender =
        new BufferedSender.Builder()
            .sender(new SyncSender.Builder().url(endpoint).accessToken("trial").build())
            .initialFlushDelay(SOON.toMillis())
            .flushFreq(SOON.toMillis())
            .build();
    sender.addListener(
        new SenderListener() {
          @Override
          public void onResponse(Payload payload, Response response) {
            witness.see(((Message) payload.getData().getBody().getContents()).getBody());
          }

          @Override
          public void onError(Payload payload, Exception failure) {
            stage.check(false, failure.toString());
          }
        });
    Rollbar rollbar =
        new Rollbar(
            ConfigBuilder.withAccessToken("trial")
                .endpoint(endpoint)
                .sender(sender)
                .handleUncaughtErrors(false)
                .build());
    stage.atEnd(() -> rollbar.close(false));
    return message -> rollbar.info(message);
  }

  private static Sender spectator(Stage stage, Witness witness) {
    Registry registry = new DefaultRegistry();
    PolledMeter.using(registry)
        .withName("size")
        .withDelay(SOON)
        .monitorValue(
            witness,
            it -> {
              it.seeLatest();
              return 1;
            });
    stage.atEnd(() -> PolledMeter.remove(registry, registry.createId("size")));
    return message -> registry.counter("requests").increment();
  }
}
