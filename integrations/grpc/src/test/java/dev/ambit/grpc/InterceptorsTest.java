package dev.ambit.grpc;

import static io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.UNARY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.crowd.Crowd;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterceptorsTest {
  private static final Metadata.Key<String> USER =
      Metadata.Key.of("user", Metadata.ASCII_STRING_MARSHALLER);
  private static final Context.Key<String> KEY = Context.key("key");

  private final List<Loopback> servers = new ArrayList<>();
  private final ExecutorService plainPool = Executors.newSingleThreadExecutor();
  private final ExecutorService pool =
      Scope.isAgentActive() ? plainPool : Scope.propagating(plainPool);
  private final CompletableFuture<Operation> operation = new CompletableFuture<>();

  @AfterEach
  void stop() {
    servers.forEach(Loopback::close);
    pool.shutdownNow();
  }

  @Test
  void keepsACrowdOfUnaryCallsApart() throws Exception {
    Crowd crowd = new Crowd();
    Loopback server =
        unary(
            (user, response) -> {
              CompletableFuture<?> unused =
                  crowd.serve(user).thenAccept(name -> answer(response, name));
            },
            signingIn(crowd),
            ScopeInterceptor.create());
    Crowd.send(user -> textOf(server.newCall(CallOptions.DEFAULT), user, user));

    requireFlawlessOnlyWithTheAgent(crowd.report(), Crowd.CHECKS);
  }

  @Test
  void keepsACrowdOfStreamsApart() throws Exception {
    Crowd crowd = new Crowd();
    ServerCallHandler<String, String> handler =
        (call, headers) -> {
          call.request(3);
          return new ServerCall.Listener<>() {
            private String user;

            @Override
            public void onMessage(String message) {
              if (user == null) {
                user = message;
                crowd.signIn(user);
              }
              crowd.check("onMessage", user);
            }

            @Override
            public void onHalfClose() {
              CompletableFuture<?> unused =
                  crowd
                      .serve(user)
                      .thenAccept(
                          name -> {
                            call.sendHeaders(new Metadata());
                            call.sendMessage(name);
                            call.close(Status.OK, new Metadata());
                          });
            }
          };
        };
    Loopback server = keep(new Loopback(BIDI_STREAMING, handler, ScopeInterceptor.create()));
    Crowd.send(user -> textOf(server.newCall(CallOptions.DEFAULT), user, user, "b", "c"));

    requireFlawlessOnlyWithTheAgent(crowd.report(), Crowd.CHECKS + 3);
  }

  /** Without the agent, which is the control, the callbacks are right and the pool is not. */
  private static void requireFlawlessOnlyWithTheAgent(Crowd.Report report, int checks) {
    if (Scope.isAgentActive()) {
      assertThat(report).isEqualTo(Crowd.Report.flawless(checks));
    } else {
      assertThat(report.lost()).containsOnlyKeys("fan-out", "stage", "after the response");
      assertThat(report.open()).isZero();
    }
  }

  @Test
  void changesNoAnswer() throws Exception {
    BiConsumer<String, StreamObserver<String>> service =
        (message, response) -> {
          switch (message) {
            case "throw" -> throw new Quiet();
            case "error" ->
                response.onError(Status.NOT_FOUND.withDescription("no").asRuntimeException());
            case "silent" -> response.onCompleted();
            default -> answer(response, message + KEY.get() + Context.current().getDeadline());
          }
        };
    ServerInterceptor outer =
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            Context context = Context.current().withValue(KEY, headers.get(USER));
            return Contexts.interceptCall(context, call, headers, next);
          }
        };
    Loopback plain = unary(service, outer);
    for (var interceptor :
        List.of(ScopeInterceptor.create(), ScopeInterceptor.abortingAbandoned())) {
      Loopback scoped = unary(service, interceptor, outer);
      for (String messages : List.of("a", "", "throw", "error", "silent", "one too")) {
        String[] sent = messages.split(" ", -1);
        assertThat(await(textOf(scoped.newCall(CallOptions.DEFAULT), "u", sent)))
            .isEqualTo(await(textOf(plain.newCall(CallOptions.DEFAULT), "u", sent)));
      }
      assertThat(await(textOf(scoped.newCall(CallOptions.DEFAULT), "u", "a"))).isEqualTo("aunull");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cancel, false",
    "cancel, true",
    "hang up, false",
    "hang up, true",
    "time out, false",
    "time out, true"
  })
  void stopsAnAbandonedCallAsChosen(String how, boolean aborts) throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    Future<?> busy = plainPool.submit(() -> release.await(1, MINUTES));
    CompletableFuture<Future<?>> queued = new CompletableFuture<>();
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    Loopback server =
        unary(
            (message, response) -> {
              if (message.equals("warm up")) {
                answer(response, "");
                return;
              }
              queued.complete(pool.submit(() -> {}));
              current().onCancel(() -> cancelled.complete(true));
              operation.complete(current());
              try {
                interrupted.complete(!release.await(1, MINUTES));
              } catch (InterruptedException expected) {
                interrupted.complete(true);
              }
            },
            aborts ? ScopeInterceptor.abortingAbandoned() : ScopeInterceptor.create());
    await(textOf(server.newCall(CallOptions.DEFAULT), "u", "warm up"));
    ClientCall<String, String> call = server.newCall(CallOptions.DEFAULT);
    if (how.equals("time out")) {
      // On a busy machine, a short deadline can pass before the method is reached.
      for (long millis = 500; !operation.isDone(); millis *= 4) {
        CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(millis, MILLISECONDS);
        assertThat(await(textOf(server.newCall(options), "u", "block"))).isNotEmpty();
      }
    } else {
      CompletableFuture<String> unused = textOf(call, "u", "block");
    }
    Operation served = await(operation);
    if (how.equals("cancel")) {
      call.cancel("enough", null);
    } else if (how.equals("hang up")) {
      server.channel.shutdownNow();
    }

    await(cancelled);
    if (aborts) {
      await(interrupted);
    }
    release.countDown();
    await(busy);
    await(served.whenEnded().toCompletableFuture());
    assertThat(await(interrupted)).isEqualTo(aborts);
    assertThat(served.isAborted()).isEqualTo(aborts);
    assertThat(await(queued).isCancelled()).isEqualTo(aborts);
  }

  @Test
  void leavesWorkAfterAnErrorResponseAloneAndStartsOneOperation() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    List<Operation> seen = new CopyOnWriteArrayList<>();
    Loopback server =
        unary(
            (message, response) -> {
              seen.add(current());
              Context.current().addListener(context -> over.complete(true), Runnable::run);
              Future<?> unused = pool.submit(() -> release.await(1, MINUTES));
              response.onError(Status.NOT_FOUND.asRuntimeException());
            },
            ScopeInterceptor.create(),
            before(headers -> seen.add(current())),
            ScopeInterceptor.abortingAbandoned());
    await(textOf(server.newCall(CallOptions.DEFAULT), "u", "a"));
    await(over);

    Operation served = seen.get(0);
    assertThat(seen).containsExactly(served, served);
    assertThat(served.name()).isEqualTo("t.T/Go");
    assertThat(served.whenEnded().toCompletableFuture()).isNotDone();
    release.countDown();
    await(served.whenEnded().toCompletableFuture());
    assertThat(served.isCancelled()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"inner", "outer"})
  void endsWhenAnInterceptorThrows(String which) throws Exception {
    ServerInterceptor throwing =
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            next.startCall(call, headers);
            throw new Quiet();
          }
        };
    ServerInterceptor noting = before(headers -> operation.complete(current()));
    Loopback server =
        which.equals("inner")
            ? unary((message, response) -> {}, noting, throwing, ScopeInterceptor.create())
            : unary((message, response) -> {}, noting, ScopeInterceptor.create(), throwing);

    assertThat(await(textOf(server.newCall(CallOptions.DEFAULT), "u", "a"))).startsWith("UNKNOWN");
    await(await(operation).whenEnded().toCompletableFuture());
  }

  @Test
  void passesTheEarlierDeadlineFromOperationToCallToOperation() throws Exception {
    Loopback server =
        unary(
            (message, response) ->
                answer(response, current().remaining().map(t -> t.toHours() + "h").orElse("none")),
            ScopeInterceptor.create());
    CallOptions none = CallOptions.DEFAULT;
    assertThat(await(textOf(server.newCall(none), "u", "a"))).isEqualTo("none");
    try (Operation job = Operation.start("job")) {
      job.cancelAfter(Duration.ofMinutes(330));
      List<ClientCall<String, String>> calls =
          job.call(
              () ->
                  List.of(
                      server.newCall(none),
                      server.newCall(none.withDeadline(Deadline.after(90, MINUTES))),
                      server.newCall(none.withDeadline(Deadline.after(900, MINUTES))),
                      Operation.callShielded(() -> server.newCall(none))));
      assertThat(calls.stream().map(call -> textOf(call, "u", "a").join()))
          .containsExactly("5h", "1h", "5h", "none");

      job.cancelAfter(Duration.ZERO);
      job.abort();
      assertThat(await(job.call(() -> textOf(server.newCall(none), "u", "a"))))
          .startsWith("DEADLINE_EXCEEDED");
    }
  }

  private static Operation current() {
    return Operation.getCurrent().orElseThrow();
  }

  private static <T> T await(Future<T> future) throws Exception {
    return future.get(60, SECONDS);
  }

  private Loopback keep(Loopback server) {
    servers.add(server);
    return server;
  }

  private Loopback unary(
      BiConsumer<String, StreamObserver<String>> method, ServerInterceptor... interceptors)
      throws IOException {
    return keep(new Loopback(UNARY, ServerCalls.asyncUnaryCall(method::accept), interceptors));
  }

  private static ServerInterceptor signingIn(Crowd crowd) {
    return before(headers -> crowd.signIn(headers.get(USER)));
  }

  private static ServerInterceptor before(Consumer<Metadata> action) {
    return new ServerInterceptor() {
      @Override
      public <Q, A> ServerCall.Listener<Q> interceptCall(
          ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        action.accept(headers);
        return next.startCall(call, headers);
      }
    };
  }

  private static void answer(StreamObserver<String> response, String text) {
    response.onNext(text);
    response.onCompleted();
  }

  /** Sends the messages, and completes with the answers and then the status, unless that is OK. */
  private static CompletableFuture<String> textOf(
      ClientCall<String, String> call, String user, String... messages) {
    CompletableFuture<String> text = new CompletableFuture<>();
    Metadata headers = new Metadata();
    headers.put(USER, user);
    call.start(
        new ClientCall.Listener<>() {
          private String answers = "";

          @Override
          public void onMessage(String message) {
            answers += message;
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            text.complete(
                answers + (status.isOk() ? "" : status.getCode() + " " + status.getDescription()));
          }
        },
        headers);
    call.request(2);
    for (String message : messages) {
      call.sendMessage(message);
    }
    call.halfClose();
    return text;
  }

  /** gRPC logs what a service throws. */
  private static final class Quiet extends RuntimeException {
    private static final long serialVersionUID = 1;

    Quiet() {
      super("as the test intends", null, false, false);
    }
  }
}
