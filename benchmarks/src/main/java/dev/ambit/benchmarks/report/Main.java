package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.ambient.ParallelTests;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the benchmarks, and rewrites the marked parts of {@code docs/performance.md} and its chart.
 * The argument is {@code quick} or {@code full}, optionally followed by a colon and section names.
 */
public final class Main {
  private static final Path PAGE = Jvm.projectRoot().resolve("docs/performance.md");
  private static final Path CHART = Jvm.projectRoot().resolve("docs/images/performance.svg");

  /** Measures one part of the page. */
  interface Section {
    void measure(Session session, Sheet sheet) throws IOException, InterruptedException;
  }

  private Main() {}

  private static Map<String, Section> sections() {
    Map<String, Section> sections = new LinkedHashMap<>();
    sections.put("machine", Main::machine);
    sections.put("read", ContextSections::reads);
    sections.put("bind", ContextSections::binding);
    sections.put("create", ContextSections::creation);
    sections.put("handoffs", HandoffSections::handoffs);
    sections.put("sizes", HandoffSections::sizes);
    sections.put("fieldless", HandoffSections::withoutFields);
    sections.put("scale", HandoffSections::scale);
    sections.put("ordinary", EverydaySections::ordinary);
    sections.put("startup", StartupSection::hello);
    sections.put("spring", StartupSection::springBoot);
    sections.put("server", LoadSection::server);
    sections.put("everyday", EverydaySections.allIn("\\.(everyday|ambient)\\."));
    sections.put("coroutines", EverydaySections.allIn("\\.coroutines\\."));
    sections.put(
        "tests",
        (session, sheet) ->
            sheet.line(
                ParallelTests.table(session.quick() ? 1 : 3, session.some(0, 10, 50)).strip()));
    return sections;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Section> sections = sections();
    List<String> words =
        List.of(String.join(",", arguments).toLowerCase(Locale.ROOT).strip().split("[:,\\s]+"));
    List<String> chosen =
        words.size() > 1 ? words.subList(1, words.size()) : List.copyOf(sections.keySet());
    if (!List.of("quick", "full").contains(words.get(0))
        || !sections.keySet().containsAll(chosen)) {
      System.err.println(
          "Use -Dbenchmarks=quick or -Dbenchmarks=full, or add a colon and some of "
              + sections.keySet());
      System.exit(2);
    }
    Session session = new Session(words.get(0).equals("quick"));
    for (String name : chosen) {
      System.out.println("\n" + name);
      Sheet sheet = new Sheet();
      Objects.requireNonNull(sections.get(name)).measure(session, sheet);
      String page = Files.readString(PAGE);
      Matcher part = find(page, name);
      Files.writeString(
          PAGE, page.substring(0, part.start(1)) + sheet + page.substring(part.end(1)));
    }
    String page = Files.readString(PAGE);
    Map<String, String> charted = new LinkedHashMap<>();
    for (String name : List.of("read", "bind", "handoffs")) {
      charted.put(name, find(page, name).group(1));
    }
    Files.createDirectories(CHART.getParent());
    Files.writeString(CHART, Chart.draw(charted));
  }

  private static Matcher find(String page, String name) {
    Matcher part =
        Pattern.compile("(?s)<!-- figures: " + name + " -->\n(.*?)<!-- end -->").matcher(page);
    if (!part.find()) {
      throw new IllegalStateException(PAGE + " has no place marked for " + name);
    }
    return part;
  }

  private static void machine(Session session, Sheet sheet) {
    sheet.line(
        String.format(
            "These figures are from a %s run on %d cores, %s on %s.",
            session.quick() ? "quick" : "full",
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch")));
  }
}
