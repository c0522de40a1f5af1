package dev.ambit.agent.jdk.internal.vm;

import java.util.stream.Stream;

/** The methods that Ambit uses of the JDK's class of this name, which exists from Java 21. */
public abstract class ThreadContainer {
  private ThreadContainer() {}

  public abstract Stream<Thread> threads();

  public abstract Stream<ThreadContainer> children();
}
