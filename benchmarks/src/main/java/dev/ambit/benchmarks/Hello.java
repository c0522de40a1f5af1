package dev.ambit.benchmarks;

import dev.ambit.Scope;

/** The smallest program, for timing start-up. With an argument it makes one scope. */
public final class Hello {
  private Hello() {}

  public static void main(String[] arguments) {
    System.out.println(arguments.length == 0 ? "hello" : new Scope().toString());
  }
}
