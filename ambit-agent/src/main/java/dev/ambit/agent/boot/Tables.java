package dev.ambit.agent.boot;

import dev.ambit.agent.fibers.FiberHooks;
import dev.ambit.agent.jdk.futures.CompletableFutureHooks;
import dev.ambit.agent.jdk.pools.ForkJoinHooks;
import dev.ambit.agent.jdk.pools.ThreadPoolHooks;
import dev.ambit.agent.jdk.pools.TimerHooks;
import dev.ambit.agent.jdk.threads.ThreadHooks;
import dev.ambit.agent.weave.Family;
import dev.ambit.agent.weave.Library;
import dev.ambit.agent.weave.Table;
import java.util.ArrayList;
import java.util.List;

/** Lists every table. */
public final class Tables {
  private Tables() {}

  /** Returns the tables that are applied and checked at start-up. */
  public static List<Table> jdk() {
    return List.of(
        new ThreadHooks(),
        new FiberHooks(),
        new ThreadPoolHooks(),
        new TimerHooks(),
        new ForkJoinHooks(),
        new CompletableFutureHooks());
  }

  /** Returns the tables that are applied and checked when their first class loads. */
  public static List<Library> libraries() {
    List<Library> libraries = new ArrayList<>();
    // Servers, transports and clients
    libraries.add(new Library("Tomcat", "org/apache/", "libraries.tomcat.TomcatHooks"));
    libraries.add(new Library("Jetty", "org/eclipse/jetty/", "libraries.jetty.JettyHooks"));
    libraries.add(new Library("Netty", "io/netty/", "libraries.netty.NettyHooks"));
    libraries.add(
        new Library("Kafka", "org/apache/kafka/clients/producer/", "libraries.KafkaHooks"));
    libraries.add(new Library("OkHttp", "okhttp3/", "libraries.okhttp.OkHttpHooks"));
    libraries.add(new Library("HikariCP", "com/zaxxer/hikari/pool/", "libraries.HikariHooks"));
    libraries.add(new Library("Vert.x", "io/vertx/core/", "libraries.vertx.VertxHooks"));
    libraries.add(new Library("gRPC", "io/grpc/", "libraries.grpc.GrpcHooks"));
    libraries.add(
        new Library(
            "Apache HttpComponents",
            "org/apache/hc/core5/concurrent/",
            "libraries.ApacheHttpHooks"));
    libraries.add(
        new Library(
            "the JDK's HTTP client", "jdk/internal/net/http/Multi", "jdk.io.HttpClientHooks"));
    libraries.add(
        new Library("the JDK's channels", "sun/nio/ch/Asynchronous", "jdk.io.AsyncChannelHooks"));
    libraries.add(new Library("the JDK's processes", "java/lang/Process", "jdk.io.ProcessHooks"));
    libraries.add(
        new Library(
            "SubmissionPublisher",
            "java/util/concurrent/SubmissionPublisher",
            "jdk.futures.SubmissionPublisherHooks"));
    libraries.add(
        new Library(
            "LinkedBlockingDeque",
            "java/util/concurrent/LinkedBlockingDeque",
            "jdk.pools.DequeHooks"));

    // Reactive libraries, futures and coroutines
    libraries.add(new Library("Reactor", "reactor/core/", "libraries.reactive.ReactorHooks"));
    libraries.add(new Library("RxJava", "io/reactivex/rxjava3/", "libraries.reactive.RxJavaHooks"));
    libraries.add(
        new Library("Mutiny", "io/smallrye/mutiny/operators/", "libraries.reactive.MutinyHooks"));
    libraries.add(new Library("Scala's futures", "scala/concurrent/impl/", "libraries.ScalaHooks"));
    libraries.add(
        new Library("Guava", "com/google/common/util/concurrent/", "libraries.guava.GuavaHooks"));
    libraries.add(new Library("Kotlin", "kotlin/coroutines/", "libraries.kotlin.KotlinHooks"));
    libraries.add(
        new Library("kotlinx.coroutines", "kotlinx/coroutines/", "libraries.kotlin.KotlinxHooks"));
    libraries.add(
        new Library("Caffeine", "com/github/benmanes/caffeine/", "libraries.CaffeineHooks"));
    libraries.add(
        new Library(
            "Spring's schedulers",
            "org/springframework/scheduling/",
            "libraries.spring.SpringSchedulerHooks"));
    libraries.add(
        new Library(
            "Spring's executors",
            "org/springframework/core/task/",
            "libraries.spring.SpringTaskHooks"));

    // Containers and logging
    libraries.add(
        new Library(
            "Spring Test",
            "org/springframework/test/context/cache/",
            "libraries.spring.SpringTestHooks"));
    libraries.add(new Library("Spring", "org/springframework/", "libraries.spring.SpringHooks"));
    libraries.add(
        new Library(
            "Spring for Kafka",
            "org/springframework/kafka/listener/",
            "libraries.spring.SpringKafkaHooks"));
    libraries.add(
        new Library("Spring's jobs", "org/springframework/", "libraries.spring.SpringResultHooks"));
    libraries.add(
        new Library(
            "Micrometer", "io/micrometer/observation/", "libraries.spring.ObservationHooks"));

    // The desktop
    libraries.add(new Library("AWT", "java/awt/EventQueue", "jdk.threads.AwtHooks"));

    // Guice
    libraries.add(
        new Library("Guice", "com/google/inject/internal/SingletonScope", "libraries.GuiceHooks"));

    return libraries;
  }

  /** Returns the publishers and subscribers of Reactive Streams and its relatives. */
  public static Family subscribers() {
    return new Family(
        "libraries.reactive.SubscriberHooks",
        List.of(
            "java/util/concurrent/Flow$",
            "org/reactivestreams/",
            "reactor/core/publisher/",
            "io/reactivex/rxjava3/core/",
            "io/reactivex/rxjava3/internal/operators/",
            "io/reactivex/rxjava3/internal/observers/",
            "io/reactivex/rxjava3/internal/subscri",
            "io/smallrye/mutiny/operators/",
            "io/smallrye/mutiny/subscription/"),
        List.of(
            "(Ljava/util/concurrent/Flow$Subscription;)V",
            "(Ljava/util/concurrent/Flow$Subscriber;)V",
            "(Lorg/reactivestreams/Subscription;)V",
            "(Lorg/reactivestreams/Subscriber;)V",
            "(Lreactor/core/CoreSubscriber;)V",
            "(Lio/reactivex/rxjava3/disposables/Disposable;)V",
            "(Lio/smallrye/mutiny/subscription/UniSubscription;)V"),
        List.of("onNext", "onSuccess", "onItem", "onError", "onComplete"));
  }
}
