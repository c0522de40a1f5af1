package dev.ambit.benchmarks.report;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/** One benchmark's figures under several subjects. */
record Comparison(Map<Subject, Figure> figures) {
  Figure of(Subject subject) {
    return Objects.requireNonNull(figures.get(subject), "This subject was not measured");
  }

  /** Returns the smallest median among the subjects that could do the work, or NaN. */
  double best(Subject... subjects) {
    return Arrays.stream(subjects)
        .mapToDouble(subject -> of(subject).median())
        .filter(Double::isFinite)
        .min()
        .orElse(Double.NaN);
  }

  /** Returns the least time that any of the subjects adds to that with no agent and no context. */
  double addedBy(Subject... subjects) {
    return best(subjects) - of(Subject.NOTHING).median();
  }
}
