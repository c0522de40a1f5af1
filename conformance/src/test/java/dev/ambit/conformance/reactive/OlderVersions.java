package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.testing.Jvm;
import java.util.List;

/** A catalogue that is also played with the library versions of Spring Boot 3.5. */
interface OlderVersions extends Catalogue {
  @Override
  default List<String> legs() {
    return List.of("boot-3.5");
  }

  /** Fails if the leg is being played, but a library's class did not come from it. */
  static void requireLoaded(Class<?> type) {
    String leg = System.getProperty("ambit.leg");
    if (leg != null && !Jvm.locationOf(type).getParent().endsWith(leg)) {
      throw new AssertionError(type + " came from " + Jvm.locationOf(type));
    }
  }
}
