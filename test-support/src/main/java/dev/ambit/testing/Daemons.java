package dev.ambit.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Servers of the test's own, from programs on the {@code PATH}. They listen only on loopback, and
 * keep their files in a temporary directory. Each method starts one and returns its port, and
 * {@link #close} stops them all. Not thread-safe.
 */
public final class Daemons implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Path directory;
  private final Deque<Process> processes = new ArrayDeque<>();
  private final Deque<Postgres> databases = new ArrayDeque<>();

  public Daemons() throws IOException {
    directory = Files.createTempDirectory("ambit-daemons");
    // PostgreSQL may run as another user.
    directory.toFile().setExecutable(true, false);
  }

  /** Returns a port that was free a moment ago. */
  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  /** Its database is {@code postgres}, and its user {@code test} needs no password. */
  public int postgres() throws IOException {
    Postgres server = new Postgres(Files.createTempDirectory(directory, "postgres"));
    databases.push(server);
    return server.port();
  }

  public int mongoDb() throws IOException {
    int port = freePort();
    String command = "mongod --dbpath . --nounixsocket --bind_ip " + HOST + " --port " + port;
    start(command, Map.of(), "Waiting for connections");
    return port;
  }

  public int redis() throws IOException {
    int port = freePort();
    start("redis-server --bind " + HOST + " --port " + port, Map.of(), "Ready to accept");
    return port;
  }

  /** It has a port mapper of its own, or Erlang would start one that outlives it. */
  public int rabbitMq() throws IOException {
    int mapper = freePort();
    start("epmd -d -address " + HOST + " -port " + mapper, Map.of(), "epmd running");
    int port = freePort();
    // A node that has its name already does not try out ports on other addresses.
    String node =
        "-sname rabbit@localhost -start_epmd false +S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none";
    start(
        "rabbitmq-server",
        Map.of(
            "ERL_EPMD_ADDRESS",
            HOST,
            "ERL_EPMD_PORT",
            Integer.toString(mapper),
            "ERL_AFLAGS",
            "-kernel inet_dist_use_interface {127,0,0,1}",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS",
            node,
            "RABBITMQ_NODENAME",
            "rabbit@localhost",
            "RABBITMQ_NODE_IP_ADDRESS",
            HOST,
            "RABBITMQ_NODE_PORT",
            Integer.toString(port),
            "RABBITMQ_DIST_PORT",
            Integer.toString(freePort()),
            "RABBITMQ_LOGS",
            "-"),
        "Server startup complete");
    return port;
  }

  private void start(String command, Map<String, String> variables, String whenReady)
      throws IOException {
    Path home = Files.createTempDirectory(directory, "home");
    Path log = home.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command.split(" ", -1))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Map<String, String> environment = builder.environment();
    environment.putAll(variables);
    environment.put("HOME", home.toString());
    Stream.of("MNESIA_BASE", "LOG_BASE", "ENABLED_PLUGINS_FILE", "CONFIG_FILE", "CONF_ENV_FILE")
        .forEach(name -> environment.put("RABBITMQ_" + name, home.resolve(name).toString()));
    Process process = builder.start();
    processes.push(process);
    Instant deadline = Instant.now().plus(START_LIMIT);
    while (!Files.readString(log).contains(whenReady)) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new IOException(command + " did not start: " + Files.readString(log));
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      process.descendants().toList().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
    for (Postgres database : databases) {
      database.close();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
