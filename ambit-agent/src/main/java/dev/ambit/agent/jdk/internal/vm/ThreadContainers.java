package dev.ambit.agent.jdk.internal.vm;

/** The methods that Ambit uses of the JDK's class of this name, which exists from Java 21. */
public final class ThreadContainers {
  private ThreadContainers() {}

  public static native ThreadContainer root();
}
