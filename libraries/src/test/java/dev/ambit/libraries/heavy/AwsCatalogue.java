package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.ProxyConfiguration;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** The AWS SDK's asynchronous S3 client, against a server on loopback. It looks nothing up. */
public final class AwsCatalogue implements Catalogue {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Daws.disableEc2Metadata=true");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "interceptors and a transformer, on a connection that operations take in turn",
        stage -> {
          URI server = URI.create(Loopback.webServer(stage));
          Supplier<S3AsyncClient> client = stage.lazy(() -> client(stage, server));
          return turn -> {
            CompletableFuture<?> first = get(client.get(), turn);
            turn.asOther(other -> Waits.await(stage.keep(get(client.get(), other))));
            Waits.await(stage.keep(first));
          };
        });
    scenarios.add(
        "interceptors of a call that has no body to stream, and of one that fails",
        stage -> {
          URI server = URI.create(Loopback.webServer(stage));
          return Calls.overlapping(
              stage,
              () -> {
                S3AsyncClient client = client(stage, server);
                return turn -> {
                  for (String bucket : List.of("found", "missing")) {
                    Probe probe = turn.probe(3);
                    stage.keep(
                        client
                            .deleteObject(
                                it ->
                                    it.bucket(bucket)
                                        .key("key")
                                        .overrideConfiguration(
                                            call ->
                                                call.putExecutionAttribute(Watcher.PROBE, probe)))
                            .whenComplete((answer, failure) -> probe.run()));
                  }
                };
              });
        });
  }

  /** One of the {@link Gaps}. */
  static Script brokenBody(Stage stage) throws IOException {
    S3AsyncClient client = client(stage, URI.create(Loopback.webServer(stage)));
    return turn -> {
      GetObjectRequest request =
          GetObjectRequest.builder()
              .bucket("broken")
              .key("key")
              .overrideConfiguration(it -> it.putExecutionAttribute(Watcher.PROBE, turn.probe(0)))
              .build();
      stage.keep(client.getObject(request, new Reader(turn.probe(3), new CompletableFuture<>())));
    };
  }

  private static CompletableFuture<?> get(S3AsyncClient client, Turn turn) {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket("large")
            .key("zeros")
            .overrideConfiguration(it -> it.putExecutionAttribute(Watcher.PROBE, turn.probe(3)))
            .build();
    return client.getObject(request, new Reader(turn.probe(3), new CompletableFuture<>()));
  }

  private static S3AsyncClient client(Stage stage, URI server) {
    ProxyConfiguration noProxy =
        ProxyConfiguration.builder()
            .useSystemPropertyValues(false)
            .useEnvironmentVariableValues(false)
            .build();
    return stage.closing(
        S3AsyncClient.builder()
            .endpointOverride(server)
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .defaultsMode(DefaultsMode.STANDARD)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
            .httpClientBuilder(
                NettyNioAsyncHttpClient.builder().maxConcurrency(1).proxyConfiguration(noProxy))
            .overrideConfiguration(
                it ->
                    it.defaultProfileFile(ProfileFile.aggregator().build())
                        .addExecutionInterceptor(new Watcher()))
            .build());
  }

  private static final class Watcher implements ExecutionInterceptor {
    static final ExecutionAttribute<Probe> PROBE = new ExecutionAttribute<>("probe");

    @Override
    public void beforeTransmission(Context.BeforeTransmission call, ExecutionAttributes values) {
      values.getAttribute(PROBE).run();
    }

    @Override
    public void afterTransmission(Context.AfterTransmission call, ExecutionAttributes values) {
      values.getAttribute(PROBE).run();
    }

    @Override
    public void afterExecution(Context.AfterExecution call, ExecutionAttributes values) {
      values.getAttribute(PROBE).run();
    }
  }

  private record Reader(Probe probe, CompletableFuture<String> read)
      implements AsyncResponseTransformer<GetObjectResponse, String> {
    @Override
    public CompletableFuture<String> prepare() {
      return read;
    }

    @Override
    public void onResponse(GetObjectResponse response) {
      probe.run();
    }

    @Override
    public void onStream(SdkPublisher<ByteBuffer> body) {
      probe.run();
      var unused = body.subscribe(bytes -> probe.run()).thenRun(() -> read.complete("read"));
    }

    @Override
    public void exceptionOccurred(Throwable failure) {
      read.completeExceptionally(probe.pass(failure));
    }
  }
}
