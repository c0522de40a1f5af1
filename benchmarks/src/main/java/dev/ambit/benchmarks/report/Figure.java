package dev.ambit.benchmarks.report;

import java.util.List;
import java.util.Locale;

/**
 * A measurement: the median of its samples, and half the distance between their quartiles.
 *
 * @param bytes what one operation allocates, where that was measured
 */
record Figure(double median, double spread, double bytes) {
  /** Stands for a subject that could not do the work. */
  static final Figure ABSENT = new Figure(Double.NaN, Double.NaN, Double.NaN);

  static Figure of(List<Double> samples, double bytes) {
    double[] sorted = samples.stream().mapToDouble(Double::doubleValue).sorted().toArray();
    return new Figure(
        quantile(sorted, 0.5), (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2, bytes);
  }

  private static double quantile(double[] sorted, double fraction) {
    double position = fraction * (sorted.length - 1);
    int below = (int) position;
    int above = Math.min(below + 1, sorted.length - 1);
    return sorted[below] + (position - below) * (sorted[above] - sorted[below]);
  }

  static String number(double value) {
    return String.format(Locale.ROOT, Math.abs(value) < 100 ? "%.1f" : "%,.0f", value);
  }

  @Override
  public String toString() {
    return Double.isNaN(median) ? "lost" : number(median) + " ± " + number(spread);
  }
}
