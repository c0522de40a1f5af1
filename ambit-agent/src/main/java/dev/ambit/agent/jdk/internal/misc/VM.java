package dev.ambit.agent.jdk.internal.misc;

/** The method that Ambit uses of the JDK's class of this name. */
public final class VM {
  private VM() {}

  public static native String[] getRuntimeArguments();
}
