package dev.ambit.libraries.heavy;

import dev.ambit.testing.Daemons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Starts each real server once in a JVM, and stops it when the JVM exits. */
final class Servers {
  /** A method of {@link Daemons}. */
  @FunctionalInterface
  interface Starter {
    int start(Daemons daemons) throws IOException;
  }

  private static final Map<String, Integer> PORTS = new ConcurrentHashMap<>();

  private Servers() {}

  /** Call it outside any operation. */
  static int port(String name, Starter starter) throws IOException {
    Integer port = PORTS.get(name);
    if (port == null) {
      Daemons daemons = new Daemons();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(daemons)));
      port = starter.start(daemons);
      PORTS.put(name, port);
    }
    return port;
  }

  private static void stop(Daemons daemons) {
    try {
      daemons.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
