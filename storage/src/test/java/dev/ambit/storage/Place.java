package dev.ambit.storage;

import dev.ambit.Scope;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.Callable;

/** A zone and a locale in which to run code. */
record Place(String zone, Locale locale) {
  /** The process's. It is not UTC, so that a library's fallback cannot pass for it. */
  static final Place ROOT = new Place("Europe/Lisbon", Locale.US);

  static final Place TOKYO = new Place("Asia/Tokyo", Locale.GERMANY);

  /** This locale has the Buddhist calendar and digits of its own. */
  static final Place NEW_YORK =
      new Place("America/New_York", Locale.forLanguageTag("th-TH-u-nu-thai"));

  /** In this locale the capital of i is not I. */
  static final Place KIRITIMATI = new Place("Pacific/Kiritimati", Locale.forLanguageTag("tr-TR"));

  /** The root is last, so that a scope is the first to use everything. */
  static final List<Place> ALL = List.of(TOKYO, NEW_YORK, KIRITIMATI, ROOT);

  static Place seen() {
    return new Place(TimeZone.getDefault().getID(), Locale.getDefault());
  }

  /** Runs code here, and checks that it leaves the zone and locale in force. */
  <T> T call(Callable<T> body) throws Exception {
    if (equals(ROOT)) {
      return body.call();
    }
    try (Scope.Entry entry = new Scope().enter()) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      Locale.setDefault(locale);
      T result = body.call();
      if (!equals(seen())) {
        throw new AssertionError("A scope in " + this + " was left in " + seen());
      }
      return result;
    }
  }
}
