package dev.ambit.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SeriesTest {
  private static Series steady(double first, double second, double third) {
    return new Series(new double[] {first}, new double[] {second}, new double[] {third});
  }

  @Test
  void driftAndADisturbedTurnCancel() {
    double[] baseline = {100, 150, 200, 120};
    double[] subject = {110, 160, 900, 130};
    Series added = new Series(subject, subject).minus(new Series(baseline, baseline));
    assertThat(added.estimate()).isEqualTo(new Estimate(10, 0));
  }

  @Test
  void theIntervalComesFromTheSpreadBetweenJvms() {
    // A standard deviation of 6, and t = 2.92 for two degrees of freedom.
    assertThat(steady(24, 30, 36).estimate()).hasToString("30 ± 10");
  }

  @Test
  void aShareNeedsTwoDifferencesAboveNoise() {
    Series clear = steady(40, 40, 40);
    Series noise = steady(-5, 4, 13);
    assertThat(steady(20, 20, 20).percentOf(clear)).isEqualTo("50 ± 0.0");
    assertThat(noise.percentOf(clear)).isEqualTo("within noise");
    assertThat(clear.percentOf(noise)).isEqualTo("within noise");
  }
}
