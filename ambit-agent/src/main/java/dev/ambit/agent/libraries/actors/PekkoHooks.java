package dev.ambit.agent.libraries.actors;

/** Pekko's actors and scheduler. */
public final class PekkoHooks extends ActorTable {
  public PekkoHooks() {
    super("org/apache/pekko/");
  }
}
