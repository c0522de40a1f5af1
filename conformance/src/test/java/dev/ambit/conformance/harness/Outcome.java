package dev.ambit.conformance.harness;

/** How a scenario went, from best to worst. A scenario gets the worst that happened in it. */
public enum Outcome {
  OK,
  /** An operation did not end, or was not collected, after its work was done. */
  RETAINED,
  /** An operation's work ran outside any operation. */
  LOST,
  /** Something threw or never ran, or an operation ended before its queued work. */
  CHANGED,
  /** Work ran as an operation that it does not belong to. */
  WRONG
}
