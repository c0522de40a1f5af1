package dev.ambit.libraries.trial.sixth;

import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.AnonymousAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.s3.AmazonS3ClientBuilder;
import com.amazonaws.services.s3.model.ObjectMetadata;
import com.amazonaws.services.s3.model.PutObjectRequest;
import com.amazonaws.services.s3.transfer.TransferManager;
import com.amazonaws.services.s3.transfer.TransferManagerBuilder;
import com.azure.core.util.polling.LongRunningOperationStatus;
import com.azure.core.util.polling.PollResponse;
import com.azure.core.util.polling.SyncPoller;
import com.google.api.core.ApiFuture;
import com.google.api.core.ApiFutures;
import com.google.api.gax.batching.BatchEntry;
import com.google.api.gax.batching.Batcher;
import com.google.api.gax.batching.BatcherImpl;
import com.google.api.gax.batching.BatchingDescriptor;
import com.google.api.gax.batching.BatchingRequestBuilder;
import com.google.api.gax.batching.BatchingSettings;
import com.google.api.gax.rpc.ApiCallContext;
import com.google.api.gax.rpc.UnaryCallable;
import com.netflix.loadbalancer.PollingServerListUpdater;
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
import dev.ambit.libraries.trial.Peers;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;
import org.jspecify.annotations.Nullable;
import org.testcontainers.lifecycle.Startable;
import org.testcontainers.lifecycle.Startables;

/**
 * AWS's SDK 1, Azure Core, Fabric8's Kubernetes client, Google's GAX, Ribbon and Testcontainers.
 */
public final class CloudsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("AWS's SDK 1 reports an upload's progress, as the caller", CloudsCatalogue::aws);
    scenarios.add(
        "Azure Core polls, as the caller", OwnWork.onEachKindOfThread(CloudsCatalogue::azure));
    scenarios.add("Fabric8 tells a watcher", CloudsCatalogue::fabric8);
    scenarios.add("GAX sends batches", FirstUse.together(CloudsCatalogue::gax));
    scenarios.add("Ribbon updates its servers", FirstUse.oneByOne(CloudsCatalogue::ribbon));
    scenarios.add(
        "Testcontainers starts in parallel, as the caller",
        OwnWork.onEachKindOfThread(CloudsCatalogue::testcontainers));
  }

  @SuppressWarnings("deprecation") // The whole of this SDK is.
  private static Script aws(Stage stage) throws IOException {
    String url = "http://" + Peers.collector(stage);
    Supplier<TransferManager> transfers =
        stage.lazy(
            () -> {
              TransferManager manager =
                  TransferManagerBuilder.standard()
                      .withS3Client(
                          AmazonS3ClientBuilder.standard()
                              .withEndpointConfiguration(
                                  new EndpointConfiguration(url, "us-east-1"))
                              .withCredentials(
                                  new AWSStaticCredentialsProvider(new AnonymousAWSCredentials()))
                              .withPathStyleAccessEnabled(true)
                              .build())
                      .build();
              stage.atEnd(manager::shutdownNow);
              return manager;
            });
    Script upload =
        turn -> {
          Probe probe = turn.probe();
          ObjectMetadata metadata = new ObjectMetadata();
          metadata.setContentLength(16);
          var request =
              new PutObjectRequest(
                  "trial", "key", new ByteArrayInputStream(new byte[16]), metadata);
          request.setGeneralProgressListener(event -> probe.run());
          transfers.get().upload(request).waitForCompletion();
        };
    return turn -> {
      upload.play(turn);
      turn.asOther(upload);
    };
  }

  private static Script azure(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      AtomicInteger polls = new AtomicInteger();
      SyncPoller.<String, String>createPoller(
              Duration.ofMillis(5),
              context -> new PollResponse<>(LongRunningOperationStatus.IN_PROGRESS, ""),
              context ->
                  new PollResponse<>(
                      probe.pass(polls.incrementAndGet() < 3)
                          ? LongRunningOperationStatus.IN_PROGRESS
                          : LongRunningOperationStatus.SUCCESSFULLY_COMPLETED,
                      ""),
              (context, response) -> "",
              context -> "")
          .waitForCompletion(Waits.PATIENCE);
    };
  }

  /** An API server that knows only watches. */
  private static final class Watches extends WebSocketServer {
    final CompletableFuture<Integer> port = new CompletableFuture<>();

    Watches() {
      super(Loopback.anyPort(), 1);
    }

    void added(String name) {
      Waits.until(() -> !getConnections().isEmpty());
      broadcast(
          """
          {"type": "ADDED", "object": {"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": "%s", "resourceVersion": "1"}}}
          """
              .formatted(name));
    }

    @Override
    public void onStart() {
      port.complete(getPort());
    }

    @Override
    public void onError(WebSocket socket, Exception failure) {
      port.completeExceptionally(failure);
    }

    @Override
    public void onOpen(WebSocket socket, ClientHandshake handshake) {}

    @Override
    public void onMessage(WebSocket socket, String message) {}

    @Override
    public void onClose(WebSocket socket, int code, String reason, boolean remote) {}
  }

  private static Script fabric8(Stage outer) throws Exception {
    Watches server = new Watches();
    server.start();
    outer.atEnd(server::stop);
    String url = "http://" + Loopback.HOST + ":" + Waits.await(server.port);
    return FirstUse.queued(
            (stage, witness) -> {
              Config settings = new ConfigBuilder(Config.empty()).withMasterUrl(url).build();
              KubernetesClient client =
                  stage.closing(
                      new KubernetesClientBuilder()
                          .withConfig(settings)
                          .withHttpClientFactory(new JdkHttpClientFactory())
                          .build());
              stage.closing(
                  client
                      .configMaps()
                      .inNamespace("trial")
                      .watch(
                          new Watcher<ConfigMap>() {
                            @Override
                            public void eventReceived(Action action, ConfigMap map) {
                              witness.see(map.getMetadata().getName());
                            }

                            @Override
                            public void onClose(WatcherException cause) {}
                          }));
              return server::added;
            })
        .setUp(outer);
  }

  /** A batch is a list of messages, and so is its response. */
  private static final class Lists
      implements BatchingDescriptor<String, String, List<String>, List<String>> {
    @Override
    public BatchingRequestBuilder<String, List<String>> newRequestBuilder(List<String> prototype) {
      List<String> batch = new ArrayList<>();
      return new BatchingRequestBuilder<>() {
        @Override
        public void add(String message) {
          batch.add(message);
        }

        @Override
        public List<String> build() {
          return batch;
        }
      };
    }

    @Override
    public void splitResponse(List<String> response, List<BatchEntry<String, String>> entries) {
      entries.forEach(entry -> entry.getResultFuture().set(entry.getElement()));
    }

    @Override
    public void splitException(Throwable failure, List<BatchEntry<String, String>> entries) {
      entries.forEach(entry -> entry.getResultFuture().setException(failure));
    }

    @Override
    public long countBytes(String message) {
      return message.length();
    }
  }

  private static Sender gax(Stage stage, Witness witness) {
    Batcher<String, String> batcher =
        stage.closing(
            new BatcherImpl<>(
                new Lists(),
                new UnaryCallable<List<String>, List<String>>() {
                  @Override
                  public ApiFuture<List<String>> futureCall(
                      List<String> batch, @Nullable ApiCallContext context) {
                    batch.forEach(witness::see);
                    return ApiFutures.immediateFuture(batch);
                  }
                },
                List.of(),
                BatchingSettings.newBuilder()
                    .setElementCountThreshold(100L)
                    .setRequestByteThreshold(10_000L)
                    .setDelayThresholdDuration(Duration.ofMillis(20))
                    .build(),
                stage.scheduler(Executors.newSingleThreadScheduledExecutor()),
                null,
                null));
    return message -> stage.keep(batcher.add(message));
  }

  private static Sender ribbon(Stage stage, Witness witness) {
    PollingServerListUpdater updater = new PollingServerListUpdater(10, 10);
    updater.start(witness::seeLatest);
    stage.atEnd(updater::stop);
    return message -> {};
  }

  private static Script testcontainers(Stage stage) {
    return turn ->
        Waits.await(Startables.deepStart(new Service(turn.probe()), new Service(turn.probe())));
  }

  /** Stands for a container, so that no Docker is needed. */
  private record Service(Probe probe) implements Startable {
    @Override
    public void start() {
      probe.run();
    }

    @Override
    public void stop() {}
  }
}
