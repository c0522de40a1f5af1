package dev.ambit.conformance.reactive;

import dev.ambit.testing.Jvm;
import java.util.List;

/** The leg with the library versions of Spring Boot 3.5. */
final class OlderVersions {
  static final List<String> LEG = List.of("boot-3.5");

  private OlderVersions() {}

  /** Fails if the leg is being played, but a library's class did not come from it. */
  static void requireLoaded(Class<?> type) {
    String leg = System.getProperty("ambit.leg");
    if (leg != null && !Jvm.locationOf(type).getParent().endsWith(leg)) {
      throw new AssertionError(type + " came from " + Jvm.locationOf(type));
    }
  }
}
