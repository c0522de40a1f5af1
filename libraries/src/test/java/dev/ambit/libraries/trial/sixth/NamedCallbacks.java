package dev.ambit.libraries.trial.sixth;

import dev.ambit.libraries.Witness;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Leads to the witness from code that a library finds by name, or copies by serialisation. */
public final class NamedCallbacks {
  private static volatile @Nullable Witness current;

  private NamedCallbacks() {}

  /** See {@link Witness#see}. */
  public static void see(String message) {
    Objects.requireNonNull(current).see(message);
  }

  static void seeLatest() {
    Objects.requireNonNull(current).seeLatest();
  }

  static void reportTo(Witness witness) {
    current = witness;
  }
}
