package dev.ambit.agent.weave;

/** Says that a class is not what its table expects. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Misfit(String message) {
    super(message);
  }
}
