package dev.ambit.benchmarks.harness;

import java.io.IOException;
import java.util.List;

/**
 * One table of the page.
 *
 * @param name selects it on the command line, and marks its place in the page
 */
record Table(String name, List<String> headings, List<Row> rows) {
  /**
   * One comparison.
   *
   * @param name selects it on the command line
   * @param label is its first cell
   */
  record Row(String name, String label, Cells cells) {}

  /** Measures a row, and returns the cells after its label. */
  interface Cells {
    List<?> measure(boolean smoke) throws IOException, InterruptedException;
  }
}
