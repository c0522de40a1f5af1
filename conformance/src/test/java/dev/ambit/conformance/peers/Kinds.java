package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Result;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Groups scenarios into kinds of hand-off. A kind is one API or idiom that passes work on.
 * Scenarios that differ only in the method, queue, pool, version or way of ending are its variants.
 */
final class Kinds {
  /** Takes the scenarios whose keys start with the pattern. */
  private record Kind(String name, Pattern keys) {
    Kind(String name, String keys) {
      this(name, Pattern.compile(keys));
    }
  }

  /** Scenarios that call Ambit's own API, or in which more than one operation has a fair claim. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          String.join(
              "|",
              "Kotlin: (task values|nested contexts|a scope that)",
              ".*: a shared source is not its first subscriber's",
              "Reactor: one subscriber object that operations share",
              "GuavaCache: an expiry",
              "NettyChannel: (the timer of a handler|a connection that an operation closes)",
              "OwnHelper: a request that drains a shared queue itself"));

  /** The first match counts. A catalogue that none matches is a kind of its own. */
  private static final List<Kind> KINDS =
      List.of(
          new Kind("Platform threads", "Thread:"),
          new Kind("Virtual threads", "VirtualThread:"),
          new Kind("`StructuredTaskScope`", "StructuredConcurrency:"),
          new Kind("`ThreadPoolExecutor`", "(ThreadPool|Rejection|WithdrawnTask):"),
          new Kind("Scheduled executors", "(ScheduledPool|ForkJoinScheduler):"),
          new Kind("`Timer`", "Timer:"),
          new Kind("Parallel streams", "ForkJoin: (a parallel stream|bulk)"),
          new Kind("`ForkJoinPool`", "ForkJoin:"),
          new Kind("`CompletableFuture`", "(FutureStage|Process):"),
          new Kind("`Flow`", "(SubmissionPublisher|Subscriber):"),
          new Kind("Asynchronous channels", "AsyncChannel:"),
          new Kind("`HttpClient`", "HttpClient:"),
          new Kind("Hand-written executors", "HandWrittenExecutor:"),
          new Kind("Tasks in a queue", "SharedLoop: (tasks|callables)|Limits: a queued task"),
          new Kind("An operation's own helper threads", "Service: .* its operation"),
          new Kind("Throttles and batches", "TurnTaking:"),
          new Kind(
              "A shared worker's messages",
              "SharedLoop:|Service:|Infrastructure: a worker loop|Limits: a shared"),
          new Kind("Mailboxes", "Mailbox:"),
          new Kind("An operation's own helper threads", "OwnHelper:|Limits: an operation's"),
          new Kind(
              "Timers that set the next", "NothingKept: (a timer|retries|a task)|Limits: retries"),
          new Kind("`CompletableFuture`", "NothingKept: a listener"),
          new Kind("Platform threads", "NothingKept: a thread"),
          new Kind("A plain list of callbacks", "Limits: a plain list"),
          new Kind("Initialisers and the JDK's own threads", "Infrastructure:"),
          new Kind("Guava's executors", "Guava: .*(sequential executor|behind an Error)"),
          new Kind("Guava's futures", "Guava:"),
          new Kind("Kotlin coroutines", "Kotlin:"),
          new Kind("Reactor", "Reactor(Virtual)?:"),
          new Kind("RxJava", "RxJava2?:"),
          new Kind("Scala's futures", "Scala:"),
          new Kind("Spring's executors", "(SpringTask|AnySpring):"),
          new Kind("Apache HttpClient", "ApacheHttp:"),
          new Kind("Asynchronous logging", "AsyncLogging:"),
          new Kind("gRPC", "Grpc:"),
          new Kind("HikariCP", "Hikari:"),
          new Kind("Jetty's requests", "LongPoll:|Jetty: (server|virtual threads|a request)"),
          new Kind("Jetty's executors", "Jetty:"),
          new Kind("Tomcat's requests", "Tomcat: (NIO|virtual threads|an HTTP/2)"),
          new Kind("Tomcat's executors", "Tomcat:"),
          new Kind("Netty's futures", "Netty: .*listener"),
          new Kind("Netty's executors", "Netty(ManualLoop)?:"),
          new Kind("Netty's channels", "NettyChannel:"),
          new Kind("Vert.x", "(Any)?Vertx:"));

  private Kinds() {}

  static boolean isCompared(Result result) {
    return !LEFT_OUT.matcher(key(result)).lookingAt();
  }

  static String of(Result result) {
    return KINDS.stream()
        .filter(kind -> kind.keys().matcher(key(result)).lookingAt())
        .map(Kind::name)
        .findFirst()
        .orElse(result.catalogue());
  }

  static String key(Result result) {
    return result.catalogue() + ": " + result.scenario();
  }
}
