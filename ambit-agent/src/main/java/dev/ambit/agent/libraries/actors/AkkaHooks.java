package dev.ambit.agent.libraries.actors;

/** Akka's actors and scheduler. */
public final class AkkaHooks extends ActorTable {
  public AkkaHooks() {
    super("akka/");
  }
}
