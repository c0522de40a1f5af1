package dev.ambit.conformance.peers;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Lays out the results by kind of hand-off. A kind has the worst outcome of its variants. */
final class ComparisonTable {
  /**
   * One tool's results.
   *
   * @param unwrapped with nothing wrapped by hand
   * @param best each scenario's better result, with wrappers or without
   */
  record Column(String name, String version, List<Result> unwrapped, List<Result> best) {}

  private final List<Column> columns;
  private final List<Result> scenarios;
  private final List<String> kinds;

  ComparisonTable(List<Column> columns) {
    this.columns = columns;
    scenarios = columns.get(0).best();
    kinds =
        scenarios.stream()
            .map(Kinds::of)
            .distinct()
            .sorted(Comparator.comparing(it -> it.replace("`", ""), String.CASE_INSENSITIVE_ORDER))
            .toList();
    columns.forEach(column -> assertThat(column.best()).hasSameSizeAs(scenarios));
  }

  String toMarkdown() {
    StringBuilder table = new StringBuilder(heading("", "Kinds"));
    table.append(row("Version", "", Column::version));
    table.append(
        row("**Right, nothing wrapped**", kinds.size(), it -> count(it.unwrapped(), Outcome.OK)));
    table.append(
        row("**Right, peers wrapped by hand**", kinds.size(), it -> count(it.best(), Outcome.OK)));
    table.append(row("Wrong", "", it -> count(it.best(), Outcome.WRONG)));
    table.append(row("Changed behaviour", "", it -> count(it.best(), Outcome.CHANGED)));
    table.append(row("Lost", "", it -> count(it.best(), Outcome.LOST)));
    table.append(row("Never ended", "", it -> count(it.best(), Outcome.RETAINED)));
    table.append("\nThe variants of each kind that are right. Where wrappers help, the figure");
    table.append(" without them is in brackets.\n\n").append(heading("Kind", "Variants"));
    for (String kind : kinds) {
      table.append(row(kind, variants(scenarios, kind).size(), column -> cell(column, kind)));
    }
    return table.toString();
  }

  private static String cell(Column column, String kind) {
    long best = right(variants(column.best(), kind));
    long unwrapped = right(variants(column.unwrapped(), kind));
    return best == unwrapped ? Long.toString(best) : best + " (" + unwrapped + ")";
  }

  private static List<Result> variants(List<Result> results, String kind) {
    return results.stream().filter(it -> Kinds.of(it).equals(kind)).toList();
  }

  private static long right(List<Result> results) {
    return results.stream().filter(it -> it.outcome() == Outcome.OK).count();
  }

  /** Counts the kinds whose worst variant has an outcome. */
  private static long count(List<Result> results, Outcome outcome) {
    return results.stream().collect(groupingBy(Kinds::of)).values().stream()
        .map(kind -> kind.stream().map(Result::outcome).max(Comparator.naturalOrder()))
        .filter(worst -> worst.orElseThrow() == outcome)
        .count();
  }

  private String heading(String title, String total) {
    return row(title, total, Column::name) + "|---|" + "--:|".repeat(columns.size() + 1) + "\n";
  }

  private String row(String title, Object total, Function<Column, Object> cell) {
    return columns.stream()
        .map(cell.andThen(Object::toString))
        .collect(joining(" | ", "| " + title + " | " + total + " | ", " |\n"));
  }
}
