package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.harness.Table.Row;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Measures the tables and rows that its arguments name, or all, and prints them. With {@code
 * publish} it also writes them into {@code docs/performance.md}. With {@code smoke} it only shows
 * that each row runs.
 */
public final class Main {
  static final Path TARGET = Jvm.projectRoot().resolve("benchmarks/target");
  private static final Path PAGE = Jvm.projectRoot().resolve("docs/performance.md");
  private static final Path CHART = Jvm.projectRoot().resolve("docs/images/performance.svg");

  private final Chart chart = new Chart();
  private final Table handoffs = new CallTables(chart).handoffs();
  private final List<Table> tables =
      List.of(
          ServiceTables.servers(),
          ServiceTables.startup(),
          handoffs,
          CallTables.reactor(),
          CallTables.values(),
          CallTables.calls());
  private final Set<String> names;
  private final boolean smoke;
  private final boolean publish;
  private final List<String> failed = new ArrayList<>();

  private Main(String words) {
    names = new HashSet<>(List.of(key(words).split("[,\\s]+")));
    names.removeAll(Set.of("", "all"));
    smoke = names.remove("smoke");
    publish = names.remove("publish");
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String classPath = System.getProperty("java.class.path").replace("\\", "\\\\");
    Files.writeString(
        TARGET.resolve("harness"),
        "--enable-native-access=ALL-UNNAMED -cp \""
            + classPath
            + "\" "
            + Main.class.getName()
            + "\n");
    System.exit(new Main(String.join(",", arguments)).run());
  }

  private int run() throws IOException, InterruptedException {
    Set<String> unknown = new HashSet<>(names);
    for (Table table : tables) {
      unknown.remove(table.name());
      if (!publish) {
        table.rows().forEach(row -> unknown.remove(key(row.name())));
      }
    }
    if (!unknown.isEmpty() || (smoke && publish)) {
      System.err.println("Give `all`, or some of these tables and rows:");
      for (Table table : tables) {
        System.err.println(
            "  " + table.name() + ": " + table.rows().stream().map(Row::name).toList());
      }
      System.err.println(
          "Add `smoke` for a trial, or `publish` to write whole tables to the page.");
      return 2;
    }
    for (Table table : tables) {
      measure(table);
    }
    if (!failed.isEmpty()) {
      System.err.println("These rows failed, and their tables were not published: " + failed);
    }
    return failed.isEmpty() ? 0 : 1;
  }

  private void measure(Table table) throws IOException, InterruptedException {
    List<Row> rows =
        table.rows().stream()
            .filter(
                row ->
                    names.isEmpty()
                        || names.contains(table.name())
                        || names.contains(key(row.name())))
            .toList();
    if (rows.isEmpty()) {
      return;
    }
    StringBuilder text = new StringBuilder(line(table.headings().stream()));
    text.append("|---").append("|--:".repeat(table.headings().size() - 1)).append("|\n");
    System.out.print("\n" + text);
    int failedBefore = failed.size();
    for (Row row : rows) {
      text.append(measure(row));
    }
    if (publish && failed.size() == failedBefore) {
      write(table.name(), text.toString());
      write("machine", machine());
      if (table == handoffs) {
        Files.writeString(CHART, chart.svg());
      }
    }
  }

  private String measure(Row row) throws InterruptedException {
    long start = System.nanoTime();
    System.err.print(row.name() + ": starting, ");
    try {
      String line =
          line(Stream.concat(Stream.of(row.label()), row.cells().measure(smoke).stream()));
      System.err.println((System.nanoTime() - start) / 1_000_000_000 + " s");
      System.out.print(line);
      return line;
    } catch (IOException | RuntimeException e) {
      System.err.println("failed: " + e);
      failed.add(row.name());
      return "";
    }
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static String line(Stream<?> cells) {
    return cells.map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String machine() {
    return String.format(
        Locale.ROOT,
        "The figures are from JDK %s with G1, on %d cores, %s on %s.\n",
        System.getProperty("java.version"),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"));
  }

  private static void write(String place, String text) throws IOException {
    String page = Files.readString(PAGE);
    Matcher part =
        Pattern.compile("(?s)<!-- figures: " + place + " -->\n(.*?)<!-- end -->").matcher(page);
    if (!part.find()) {
      throw new IOException(PAGE + " has no place marked for " + place);
    }
    Files.writeString(PAGE, page.substring(0, part.start(1)) + text + page.substring(part.end(1)));
  }
}
