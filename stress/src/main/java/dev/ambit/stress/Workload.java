package dev.ambit.stress;

/**
 * Work that the {@link Soak} repeats beside its own, on its main thread and in the root. A method
 * that throws fails the soak.
 */
interface Workload {
  /** Does a fraction of a second's work, and leaves the heap no larger than the last round did. */
  void round() throws Exception;

  /** Ends whatever lasted between the rounds, and checks that nothing is left. */
  void finish() throws Exception;
}
