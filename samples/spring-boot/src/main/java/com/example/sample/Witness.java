package com.example.sample;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

/** Writes down what the calling code sees through Spring's and SLF4J's ordinary static methods. */
@Component
class Witness {
  private static final String NOTHING = "-";

  private final Map<String, Probe> probes = new LinkedHashMap<>();
  private final Collection<Map<String, String>> readings = new ConcurrentLinkedQueue<>();

  /** Reads one thing, or throws if it is not there. */
  interface Probe {
    @Nullable Object read();
  }

  Witness(Visit visit, Basket basket) {
    probe("bean", visit::id);
    probe("basket", basket::number);
    probe("mdc", () -> MDC.get("visit"));
    probe("trace", () -> MDC.get("traceId"));
    probe("user", () -> user().getName());
    probe("locale", () -> LocaleContextHolder.getLocale().toLanguageTag());
    probe("defaultLocale", () -> Locale.getDefault().toLanguageTag());
  }

  private static Authentication user() {
    return requireNonNull(SecurityContextHolder.getContext().getAuthentication());
  }

  /** Adds something to look at. Call it while the application starts. */
  final void probe(String name, Probe probe) {
    probes.put(name, probe);
  }

  /** Looks around, on behalf of the visit or job with this id, reached in this way. */
  void record(String id, String via) {
    Map<String, String> reading = new LinkedHashMap<>(Map.of("id", id, "via", via));
    probes.forEach((name, probe) -> reading.put(name, read(probe)));
    readings.add(reading);
  }

  private static String read(Probe probe) {
    try {
      Object value = probe.read();
      return value == null ? NOTHING : value.toString();
    } catch (RuntimeException unavailable) {
      return NOTHING;
    }
  }

  List<Map<String, String>> readings(String idPrefix) {
    return readings.stream()
        .filter(reading -> reading.getOrDefault("id", "").startsWith(idPrefix))
        .toList();
  }
}
