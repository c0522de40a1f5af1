package dev.ambit.spring;

/** Stops an application that has the starter but whose JVM does not have the agent. */
final class MissingAgentException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  MissingAgentException() {
    super(
        "Ambit's starter is on the class path, but this JVM was started without"
            + " -javaagent:ambit-agent.jar, so work that is handed to another thread would lose its"
            + " request. Add that flag, or set ambit.enabled=false.");
  }
}
