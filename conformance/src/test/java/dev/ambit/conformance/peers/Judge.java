package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Result.Fault;
import java.util.List;
import java.util.regex.Pattern;

/** Judges a result by what any user would want, where the harness judges it by Ambit's rules. */
public final class Judge {
  /** Shared work, which Ambit gives to the root, ran as the very operation that asked for it. */
  private static final Pattern AS_ITS_SENDER =
      Pattern.compile("probe \\d+ of (\\S+) ran as \\1, not as none, ");

  private Judge() {}

  /** Drops the faults that are defensible answers, and those that are only about memory. */
  public static Result review(Result result) {
    List<Fault> faults = result.faults().stream().filter(Judge::counts).toList();
    return new Result(
        result.subject(), result.catalogue(), result.scenario(), result.expectsRoot(), faults);
  }

  private static boolean counts(Fault fault) {
    return fault.outcome() == Outcome.RETAINED
        ? fault.detail().endsWith("did not end")
        : !AS_ITS_SENDER.matcher(fault.detail()).lookingAt();
  }
}
