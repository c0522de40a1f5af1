package dev.ambit.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own, on loopback. */
public final class Postgres implements AutoCloseable {
  private static final String MISSING =
      "PostgreSQL is not installed, so nothing was tested on it. Install Debian's package"
          + " postgresql, or put initdb and pg_ctl on the PATH.";

  /** The server refuses to run as root. */
  private static final boolean AS_NOBODY = System.getProperty("user.name").equals("root");

  private final Path programs;
  private final Path directory;
  private final int port;

  /**
   * Starts a server in an empty directory. If there is none to start, skips the test, or fails it
   * where {@code AMBIT_REQUIRE_POSTGRES} is set.
   */
  public Postgres(Path directory) throws IOException {
    this.programs = findPrograms().orElseGet(Postgres::missing);
    this.directory = directory;
    if (AS_NOBODY) {
      Files.setOwner(
          directory,
          directory
              .getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName("nobody"));
    }
    run("initdb", "--username=test", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8");
    port = Daemons.freePort();
    String options = "-F -h 127.0.0.1 -k '' -p " + port;
    run("pg_ctl", "start", "--wait", "--log=server.log", "--options=" + options);
  }

  private static Path missing() {
    if (System.getenv("AMBIT_REQUIRE_POSTGRES") != null) {
      throw new AssertionError(MISSING);
    }
    System.err.println(MISSING);
    return abort(MISSING);
  }

  private static Optional<Path> findPrograms() {
    File[] debians = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.ofNullable(debians).flatMap(Arrays::stream).map(it -> new File(it, "bin")),
            Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(File::new))
        .map(File::toPath)
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .max(Comparator.naturalOrder());
  }

  public int port() {
    return port;
  }

  /** Returns the JDBC URL. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test";
  }

  private void run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (AS_NOBODY) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--clear-groups", "--regid=65534"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=data"));
    command.addAll(List.of(arguments));
    Path output = directory.resolve("output");
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed: " + Files.readString(output));
    }
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "stop", "--wait", "--mode=immediate");
  }
}
