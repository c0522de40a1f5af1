package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Probe;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Probes by name, for a hook that is installed once and is told of each call. Thread-safe. */
final class Probes {
  private final Map<String, Probe> probes = new ConcurrentHashMap<>();

  /** Returns a new name for the probe. */
  String name(Probe probe) {
    String name = UUID.randomUUID().toString();
    probes.put(name, probe);
    return name;
  }

  void run(@Nullable Object name) {
    Objects.requireNonNull(probes.get(String.valueOf(name))).run();
  }
}
