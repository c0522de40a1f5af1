package dev.ambit.conformance.peers;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lays out the results of the scenarios that every subject played. */
final class ComparisonTable {
  record Column(String name, String version, List<Result> results) {}

  /**
   * Keeping a finished task's context is no fault by the peers' own rules, so it is shown apart.
   */
  private static final Set<Outcome> RIGHT = Set.of(Outcome.OK, Outcome.RETAINED);

  private final List<Column> columns;
  private final Set<String> common;

  /** Taken from every column: a subject that failed early may not have come to that part. */
  private final Set<String> expectingRoot;

  ComparisonTable(List<Column> columns) {
    this.columns = columns;
    common = keys(columns.get(0).results());
    columns.forEach(column -> common.retainAll(keys(column.results())));
    expectingRoot =
        keys(
            columns.stream()
                .flatMap(column -> column.results().stream())
                .filter(Result::expectsRoot)
                .toList());
  }

  String toMarkdown() {
    StringBuilder table = new StringBuilder();
    table.append(row("", "Scenarios", Column::name));
    table.append("|---|" + "--:|".repeat(columns.size() + 1) + "\n");
    table.append(row("Version", "", Column::version));
    table.append(right("**Right**", result -> true));
    table.append(outcome("Wrong", Outcome.WRONG));
    table.append(outcome("Changed behaviour", Outcome.CHANGED));
    table.append(outcome("Lost", Outcome.LOST));
    table.append(outcome("Right, but retained", Outcome.RETAINED));
    table.append(right("Right, leaving out shared work", it -> !expectingRoot.contains(key(it))));
    columns.get(0).results().stream()
        .map(Result::catalogue)
        .distinct()
        .forEach(name -> table.append(right(name, result -> result.catalogue().equals(name))));
    return table.toString();
  }

  private String right(String title, Predicate<Result> among) {
    return row(
        title,
        count(columns.get(0), among),
        column -> count(column, among.and(result -> RIGHT.contains(result.outcome()))));
  }

  private String outcome(String title, Outcome outcome) {
    return row(title, "", column -> count(column, result -> result.outcome() == outcome));
  }

  private String count(Column column, Predicate<Result> wanted) {
    return Long.toString(
        column.results().stream().filter(wanted.and(it -> common.contains(key(it)))).count());
  }

  private String row(String title, String scenarios, Function<Column, String> cell) {
    return columns.stream()
        .map(cell)
        .collect(joining(" | ", "| " + title + " | " + scenarios + " | ", " |\n"));
  }

  private static Set<String> keys(List<Result> results) {
    return results.stream().map(ComparisonTable::key).collect(toCollection(HashSet::new));
  }

  static String key(Result result) {
    return result.catalogue() + ": " + result.scenario();
  }
}
