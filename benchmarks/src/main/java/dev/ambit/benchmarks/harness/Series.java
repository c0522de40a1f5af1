package dev.ambit.benchmarks.harness;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * One quantity of one subject, for each of its JVMs and each round. Two series are combined turn by
 * turn: a JVM's turn is set against that of its neighbour, which played a moment before or after.
 */
final class Series {
  private final double[][] byJvmAndRound;

  Series(double[]... byJvmAndRound) {
    this.byJvmAndRound = byJvmAndRound;
  }

  Series minus(Series other) {
    return combine(other, (mine, theirs) -> mine - theirs);
  }

  Series over(Series other) {
    return combine(other, (mine, theirs) -> mine / theirs);
  }

  Estimate estimate() {
    return Estimate.of(byJvm());
  }

  /**
   * Returns this difference as a percentage of another, unless either might be only noise. Each is
   * summed up for a JVM first, since a single turn's difference can be zero or negative.
   */
  String percentOf(Series whole) {
    if (!estimate().isPositive() || !whole.estimate().isPositive()) {
      return "within noise";
    }
    return Estimate.of(zip(byJvm(), whole.byJvm(), (part, all) -> 100 * part / all)).toString();
  }

  private double[] byJvm() {
    return Arrays.stream(byJvmAndRound).mapToDouble(Series::meanOfMiddleHalf).toArray();
  }

  /** Leaves out the turns that something else on the machine has disturbed. */
  private static double meanOfMiddleHalf(double[] turns) {
    int dropped = (turns.length + 1) / 4;
    return Arrays.stream(turns)
        .sorted()
        .skip(dropped)
        .limit(turns.length - 2L * dropped)
        .average()
        .orElseThrow();
  }

  private Series combine(Series other, DoubleBinaryOperator operator) {
    return new Series(
        IntStream.range(0, byJvmAndRound.length)
            .mapToObj(jvm -> zip(byJvmAndRound[jvm], other.byJvmAndRound[jvm], operator))
            .toArray(double[][]::new));
  }

  private static double[] zip(double[] left, double[] right, DoubleBinaryOperator operator) {
    return IntStream.range(0, left.length)
        .mapToDouble(i -> operator.applyAsDouble(left[i], right[i]))
        .toArray();
  }
}
