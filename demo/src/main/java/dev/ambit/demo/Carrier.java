package dev.ambit.demo;

import dev.ambit.ScopeLocal;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;

/** The three ways of keeping the current user that the demo compares. */
enum Carrier {
  THREAD_LOCAL("ThreadLocal"),
  INHERITABLE("InheritableThreadLocal"),
  AMBIT("Ambit");

  /** What a carrier that has lost the user reads. No user can have this name. */
  static final String NOBODY = "(nobody)";

  private static final ThreadLocal<String> PLAIN_USER = new ThreadLocal<>();
  private static final ThreadLocal<String> INHERITED_USER = new InheritableThreadLocal<>();
  private static final ScopeLocal<String> USER = new ScopeLocal<>();

  final String label;

  Carrier(String label) {
    this.label = label;
  }

  /** Runs a handler with the user in all three, and clears the thread afterwards as one should. */
  static void signedIn(String user, Runnable handler) {
    PLAIN_USER.set(user);
    INHERITED_USER.set(user);
    USER.set(user);
    try {
      handler.run();
    } finally {
      PLAIN_USER.remove();
      INHERITED_USER.remove();
    }
  }

  /** Returns whom this carrier takes for the current user. */
  String read() {
    String user =
        switch (this) {
          case THREAD_LOCAL -> PLAIN_USER.get();
          case INHERITABLE -> INHERITED_USER.get();
          case AMBIT -> USER.get();
        };
    return Objects.requireNonNullElse(user, NOBODY);
  }

  /** Returns what each carrier reads here, as {@code label=user} separated by spaces. */
  static String readAll() {
    return Arrays.stream(values())
        .map(carrier -> carrier.label + "=" + carrier.read())
        .collect(Collectors.joining(" "));
  }
}
