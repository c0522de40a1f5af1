package dev.ambit.agent.hooks;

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
    libraries.add(new Library("Tomcat", "org/apache/", "TomcatHooks"));
    libraries.add(new Library("Jetty", "org/eclipse/jetty/", "JettyHooks"));
    libraries.add(new Library("Netty", "io/netty/", "NettyHooks"));
    libraries.add(new Library("Kafka", "org/apache/kafka/clients/producer/", "KafkaHooks"));
    libraries.add(new Library("OkHttp", "okhttp3/", "OkHttpHooks"));
    libraries.add(new Library("HikariCP", "com/zaxxer/hikari/pool/", "HikariHooks"));
    libraries.add(new Library("Vert.x", "io/vertx/core/", "VertxHooks"));
    libraries.add(new Library("gRPC", "io/grpc/", "GrpcHooks"));
    libraries.add(
        new Library("Apache HttpComponents", "org/apache/hc/core5/concurrent/", "ApacheHttpHooks"));
    libraries.add(
        new Library("the JDK's HTTP client", "jdk/internal/net/http/Multi", "HttpClientHooks"));
    libraries.add(
        new Library("the JDK's channels", "sun/nio/ch/Asynchronous", "AsyncChannelHooks"));
    libraries.add(new Library("the JDK's processes", "java/lang/Process", "ProcessHooks"));
    libraries.add(
        new Library(
            "SubmissionPublisher",
            "java/util/concurrent/SubmissionPublisher",
            "SubmissionPublisherHooks"));
    libraries.add(
        new Library(
            "LinkedBlockingDeque", "java/util/concurrent/LinkedBlockingDeque", "DequeHooks"));

    // Reactive libraries, futures and coroutines
    libraries.add(new Library("Reactor", "reactor/core/", "ReactorHooks"));
    libraries.add(new Library("RxJava", "io/reactivex/rxjava3/", "RxJavaHooks"));
    libraries.add(new Library("Mutiny", "io/smallrye/mutiny/operators/", "MutinyHooks"));
    libraries.add(new Library("Scala's futures", "scala/concurrent/impl/", "ScalaHooks"));
    libraries.add(new Library("Guava", "com/google/common/util/concurrent/", "GuavaHooks"));
    libraries.add(new Library("Kotlin", "kotlin/coroutines/", "KotlinHooks"));
    libraries.add(new Library("kotlinx.coroutines", "kotlinx/coroutines/", "KotlinxHooks"));
    libraries.add(new Library("Caffeine", "com/github/benmanes/caffeine/", "CaffeineHooks"));
    libraries.add(
        new Library(
            "Spring's schedulers", "org/springframework/scheduling/", "SpringSchedulerHooks"));
    libraries.add(
        new Library("Spring's executors", "org/springframework/core/task/", "SpringTaskHooks"));

    // Containers and logging
    libraries.add(
        new Library("Spring Test", "org/springframework/test/context/cache/", "SpringTestHooks"));
    libraries.add(new Library("Spring", "org/springframework/", "SpringHooks"));
    libraries.add(
        new Library("Spring for Kafka", "org/springframework/kafka/listener/", "SpringKafkaHooks"));
    libraries.add(new Library("Spring's jobs", "org/springframework/", "SpringResultHooks"));
    libraries.add(new Library("Micrometer", "io/micrometer/observation/", "ObservationHooks"));

    // The desktop
    libraries.add(new Library("AWT", "java/awt/EventQueue", "AwtHooks"));

    // Guice
    libraries.add(new Library("Guice", "com/google/inject/internal/SingletonScope", "GuiceHooks"));

    return libraries;
  }

  /** Returns the publishers and subscribers of Reactive Streams and its relatives. */
  public static Family subscribers() {
    return new Family(
        "SubscriberHooks",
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
