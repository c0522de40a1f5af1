package dev.ambit.agent.boot;

import dev.ambit.agent.rules.Library;
import java.util.ArrayList;
import java.util.List;

/** Lists the tables that wait for their library, or their part of the JDK, to load. */
final class Libraries {
  private final List<Library> all = new ArrayList<>();

  private Libraries() {}

  static List<Library> all() {
    Libraries list = new Libraries();
    list.ofTheJdk();
    list.serversAndClients();
    list.httpClients();
    list.drivers();
    list.futuresAndStreams();
    list.containers();
    return list.all;
  }

  private void ofTheJdk() {
    String concurrent = "java/util/concurrent/";
    jdk("AWT", "threads/awt.rules", "java/awt/EventQueue");
    jdk(
        "the queues of pools",
        "pools/OtherQueueHooks",
        concurrent + "LinkedBlockingDeque",
        concurrent + "LinkedTransferQueue",
        concurrent + "SynchronousQueue");
    jdk("SubmissionPublisher", "futures/PublisherHooks", concurrent + "SubmissionPublisher");
    jdk("the JDK's HTTP client", "io/HttpClientHooks", "jdk/internal/net/http/Multi");
    jdk("the JDK's channels", "io/AsyncChannelHooks", "sun/nio/ch/Asynchronous");
    jdk("Process", "io/process.rules", "java/lang/ProcessHandleImpl", "java/lang/ProcessImpl");
  }

  private void serversAndClients() {
    String tomcat = "org/apache/tomcat/util/";
    add("Tomcat", "tomcat/TomcatHooks", tomcat + "threads/", tomcat + "net/", "org/apache/coyote/");
    add("Tomcat's servlets", "tomcat-servlets.rules", "org/apache/catalina/core/StandardWrapper");
    add("Undertow's servlets", "undertow-servlets.rules", "io/undertow/servlet/core/Managed");
    add("Jasper", "jasper.rules", "org/apache/jasper/servlet/JspServletWrapper");
    String jetty = "org/eclipse/jetty/";
    add(
        "Jetty",
        "jetty/JettyHooks",
        jetty + "util/BlockingArrayQueue",
        jetty + "util/thread/",
        jetty + "util/component/",
        jetty + "io/",
        jetty + "server/",
        jetty + "ee");
    String netty = "io/netty/";
    add(
        "Netty",
        "netty/NettyHooks",
        netty + "util/concurrent/",
        netty + "util/HashedWheelTimer",
        netty + "channel/");
    add("Vert.x", "vertx/VertxHooks", "io/vertx/core/impl/", "io/vertx/core/eventbus/impl/");
    add("Vert.x's HTTP", "vertx/VertxHttpHooks", "io/vertx/core/http/impl/");
    add("Vert.x Web", "vertx-web.rules", "io/vertx/ext/web/impl/");
    add("gRPC", "grpc/GrpcHooks", "io/grpc/internal/", "io/grpc/SynchronizationContext");
    add("gRPC's Context", "grpc-context.rules", "io/grpc/ThreadLocalContextStorage");
    add("OkHttp", "okhttp/OkHttpHooks", "okhttp3/");
    add("Apache HttpComponents", "apache-http.rules", "org/apache/hc/core5/concurrent/");
    add("Kafka", "kafka.rules", "org/apache/kafka/clients/producer/");
    add("HikariCP", "hikari.rules", "com/zaxxer/hikari/pool/");
  }

  private void httpClients() {
    add("Jetty's client", "jetty-client.rules", "org/eclipse/jetty/client/transport/");
    add("AsyncHttpClient", "ahc/AsyncHttpClientHooks", "org/asynchttpclient/");
    add("Apache HttpComponents 4", "apache-http4.rules", "org/apache/http/concurrent/");
    add("Apache HttpAsyncClient", "apache-async4.rules", "org/apache/http/impl/nio/client/");
    add("Reactor Netty", "reactor-netty.rules", "reactor/netty/http/client/");
    String aws = "software/amazon/awssdk/core/";
    add("the AWS SDK", "aws-sdk.rules", aws + "interceptor/", aws + "internal/http/async/");
  }

  private void drivers() {
    add("MongoDB's driver", "mongodb.rules", "com/mongodb/internal/connection/");
    add("Cassandra's driver", "cassandra/CassandraHooks", "com/datastax/oss/driver/internal/core/");
    add("R2DBC for PostgreSQL", "r2dbc-postgresql.rules", "io/r2dbc/postgresql/client/");
    add("Reactor's pool", "reactor-pool.rules", "reactor/pool/");
    add("Redisson", "redisson.rules", "org/redisson/");
    add("Hazelcast", "hazelcast.rules", "com/hazelcast/");
    add("Artemis", "artemis.rules", "org/apache/activemq/artemis/core/client/impl/");
    add("RabbitMQ's AMQP 1.0 client", "rabbitmq-amqp.rules", "com/rabbitmq/client/amqp/impl/");
    add("HiveMQ's client", "hivemq.rules", "com/hivemq/client/internal/mqtt/MqttAsyncClient");
    add("Jersey's events", "jersey-sse.rules", "org/glassfish/jersey/media/sse/internal/");
    add("RSocket", "rsocket.rules", "io/rsocket/");
  }

  private void futuresAndStreams() {
    add("Reactor", "reactive/ReactorHooks", "reactor/core/publisher/", "reactor/core/scheduler/");
    add("RxJava", "reactive/RxJavaHooks", "io/reactivex/rxjava3/");
    add("RxJava 2", "reactive/RxJava2Hooks", "io/reactivex/internal/", "io/reactivex/Scheduler");
    add("Mutiny", "reactive/MutinyHooks", "io/smallrye/mutiny/operators/");
    add("Kotlin", "kotlin/KotlinHooks", "kotlin/coroutines/jvm/", "kotlin/coroutines/Safe");
    add("kotlinx.coroutines", "kotlin/KotlinxHooks", "kotlinx/coroutines/");
    add("Scala's futures", "scala.rules", "scala/concurrent/impl/");
    add("Vavr", "vavr.rules", "io/vavr/concurrent/");
    add("Twitter's futures", "twitter.rules", "com/twitter/util/Promise");
    add("Cats Effect", "cats/CatsEffectHooks", "cats/effect/");
    String pekko = "org/apache/pekko/";
    add("Pekko", "actors/PekkoHooks", pekko + "actor/", pekko + "dispatch/", pekko + "stream/");
    add("Akka", "actors/AkkaHooks", "akka/actor/", "akka/dispatch/", "akka/stream/");
    add("Guava", "guava/GuavaHooks", "com/google/common/util/concurrent/");
    add("Guava's cache", "guava-cache.rules", "com/google/common/cache/");
    add("Caffeine", "caffeine.rules", "com/github/benmanes/caffeine/cache/");
  }

  private void containers() {
    String spring = "org/springframework/";
    add("Spring", "spring/SpringBeanHooks", spring + "beans/factory/support/");
    add(
        "Spring's request state",
        "spring/SpringHolderHooks",
        spring + "context/i18n/",
        spring + "web/context/request/");
    add("Spring Security", "spring/SpringSecurityHooks", spring + "security/core/context/");
    add("Spring's jobs", "spring/SpringJobHooks", spring + "scheduling/");
    add("Spring's executors", "spring/SpringTaskHooks", spring + "core/task/SimpleAsync");
    add("Spring's schedulers", "spring-scheduler.rules", spring + "scheduling/concurrent/");
    add("Spring Test", "spring-test.rules", spring + "test/context/cache/");
    add("Spring for Kafka", "spring/SpringKafkaHooks", spring + "kafka/listener/");
    add("Spring JMS", "spring/SpringJmsHooks", spring + "jms/listener/");
    add("Spring AMQP", "spring/SpringRabbitHooks", spring + "amqp/rabbit/listener/");
    add("Micrometer", "spring/ObservationHooks", "io/micrometer/observation/");
    add("TransmittableThreadLocal", "ttl/TtlHooks", "com/alibaba/ttl/TransmittableThreadLocal");
    add("Micrometer's accessors", "spring/AccessorHooks", "io/micrometer/context/ContextRegistry");
    add("Guice", "guice/GuiceHooks", "com/google/inject/internal/SingletonScope");
  }

  private void jdk(String name, String source, String... packages) {
    all.add(new Library(name, "jdk/" + source, packages));
  }

  private void add(String name, String source, String... packages) {
    all.add(new Library(name, "libraries/" + source, packages));
  }
}
