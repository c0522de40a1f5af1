package dev.ambit.benchmarks.harness;

import java.util.Arrays;
import java.util.Locale;

/**
 * A mean over JVMs, with half the width of its 90% confidence interval. One JVM's turns are no
 * independent samples, since they share its compiled code, so each JVM counts once.
 */
record Estimate(double mean, double error) {
  /** Student's t at 95%, from one degree of freedom on. The last is safe for all beyond it. */
  private static final double[] T = {6.31, 2.92, 2.35, 2.13, 2.02, 1.94, 1.89, 1.86, 1.83};

  static Estimate of(double... jvms) {
    int count = jvms.length;
    double mean = Arrays.stream(jvms).average().orElseThrow();
    if (count == 1) {
      return new Estimate(mean, Double.POSITIVE_INFINITY);
    }
    double squares = Arrays.stream(jvms).map(value -> (value - mean) * (value - mean)).sum();
    double t = T[Math.min(count - 2, T.length - 1)];
    return new Estimate(mean, t * Math.sqrt(squares / (count - 1) / count));
  }

  /** Tells whether the whole interval lies above zero. */
  boolean isPositive() {
    return mean > error;
  }

  Estimate times(double factor) {
    return new Estimate(mean * factor, error * factor);
  }

  String signed() {
    return format("%+,.");
  }

  @Override
  public String toString() {
    return format("%,.");
  }

  private String format(String start) {
    String digits = Math.abs(mean) < 10 ? "1f" : "0f";
    String errorDigits = Math.abs(mean) < 10 || error < 1 ? "1f" : "0f";
    return String.format(Locale.ROOT, start + digits, mean)
        + (Double.isFinite(error) ? String.format(Locale.ROOT, " ± %,." + errorDigits, error) : "");
  }
}
