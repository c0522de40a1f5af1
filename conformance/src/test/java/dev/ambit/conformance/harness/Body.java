package dev.ambit.conformance.harness;

/** A piece of a scenario. Whatever it throws counts as changed behaviour. */
@FunctionalInterface
public interface Body {
  void run() throws Exception;
}
