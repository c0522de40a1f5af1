package dev.ambit.conformance.harness;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;

/**
 * What happened when one subject played one scenario.
 *
 * @param subject the simple name of the subject's class
 * @param expectsRoot whether some of the work was meant to run outside any operation
 */
public record Result(
    String subject, String catalogue, String scenario, boolean expectsRoot, List<Fault> faults)
    implements Serializable {

  public Outcome outcome() {
    return faults.stream().map(Fault::outcome).max(Comparator.naturalOrder()).orElse(Outcome.OK);
  }

  /**
   * One thing that went wrong.
   *
   * @param inline whether the work saw an operation because that operation's own code called it
   */
  public record Fault(Outcome outcome, boolean inline, String detail) implements Serializable {
    @Override
    public String toString() {
      return outcome + ": " + detail;
    }
  }
}
