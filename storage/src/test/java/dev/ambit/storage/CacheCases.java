package dev.ambit.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The ways to write a shared cache, and code that only looks like one. */
class CacheCases {
  /** Each returns what it keeps, and then what the rest of the method sees. */
  private static final class Caches {
    static final AtomicReference<Place> HELD = new AtomicReference<>();
    static final ThreadLocal<Place> PER_THREAD = new ThreadLocal<>();
    static final Map<String, Place> BY_NAME = new ConcurrentHashMap<>();
    static final Map<Class<?>, Place> BY_CLASS = new HashMap<>();
    static Place plain;
    static volatile Place checkedTwice;
    static Place early;
    static SoftReference<Place> soft;
    static Place outer;
    static Place inner;
    static boolean ready;
    static Place flagged;

    static List<Place> plain() {
      if (plain == null) {
        plain = Place.seen();
      }
      return List.of(plain, Place.seen());
    }

    static List<Place> checkedTwice() {
      Place kept = checkedTwice;
      if (kept == null) {
        synchronized (Caches.class) {
          if ((kept = checkedTwice) == null) {
            checkedTwice = kept = Place.seen();
          }
        }
      }
      return List.of(kept, Place.seen());
    }

    static List<Place> returningEarly() {
      if (early != null) {
        return List.of(early, Place.seen());
      }
      early = Place.seen();
      return List.of(early, Place.seen());
    }

    static List<Place> soft() {
      Place kept;
      if (soft == null || (kept = soft.get()) == null) {
        kept = Place.seen();
        soft = new SoftReference<>(kept);
      }
      return List.of(kept, Place.seen());
    }

    static List<Place> nested() {
      if (outer == null) {
        if (inner == null) {
          inner = Place.seen();
        }
        outer = Place.seen();
      }
      return List.of(outer, Place.seen());
    }

    static List<Place> flagged() {
      if (!ready) {
        ready = true;
        flagged = Place.seen();
      }
      return List.of(flagged, Place.seen());
    }

    static List<Place> held() {
      if (HELD.get() == null) {
        HELD.compareAndSet(null, Place.seen());
      }
      return List.of(HELD.get(), Place.seen());
    }

    static List<Place> perThread() {
      if (PER_THREAD.get() == null) {
        PER_THREAD.set(Place.seen());
        return List.of(PER_THREAD.get(), Place.seen());
      }
      return List.of(PER_THREAD.get(), Place.seen());
    }

    static List<Place> byName(String name) {
      return List.of(BY_NAME.computeIfAbsent(name, unused -> Place.seen()), Place.seen());
    }

    static List<Place> byClass(Class<?> type) {
      Place kept = BY_CLASS.get(type);
      if (kept == null) {
        kept = Place.seen();
        BY_CLASS.put(type, kept);
      }
      return List.of(kept, Place.seen());
    }
  }

  @TestFactory
  Stream<DynamicTest> aCacheKeepsTheProcessesDefaults() {
    Map<String, Callable<List<Place>>> idioms =
        Map.of(
            "plain", Caches::plain,
            "checked twice", Caches::checkedTwice,
            "returning early", Caches::returningEarly,
            "soft", Caches::soft,
            "nested", Caches::nested,
            "flagged", Caches::flagged,
            "held", Caches::held,
            "per thread", Caches::perThread,
            "by name", () -> Caches.byName("name"),
            "by class", () -> Caches.byClass(String.class));
    return DynamicTest.stream(
        idioms.entrySet().stream(),
        Map.Entry::getKey,
        idiom -> {
          for (Place place : Place.ALL) {
            assertThat(place.call(idiom.getValue())).containsExactly(Place.ROOT, place);
          }
        });
  }

  /** Each returns what it sees where it might be taken for a cache. */
  private static final class LookAlikes {
    static final Map<Object, Place> BY_LOCALE = new ConcurrentHashMap<>();
    static final ThreadLocal<Place> IN_PROGRESS = new ThreadLocal<>();
    static Place current;
    static Place last;
    static Place awaited;
    static Place failed;

    static Place byLocale(Locale locale) {
      return BY_LOCALE.computeIfAbsent(locale, unused -> Place.seen());
    }

    static Place byJoinedKey(String name, String language) {
      return BY_LOCALE.computeIfAbsent(name + language, unused -> Place.seen());
    }

    static Place outermostOnThread() {
      if (IN_PROGRESS.get() == null) {
        IN_PROGRESS.set(Place.seen());
        try {
          return IN_PROGRESS.get();
        } finally {
          IN_PROGRESS.remove();
        }
      }
      return null;
    }

    static Place outermost() {
      Place seen = null;
      if (current == null) {
        current = Place.seen();
        seen = current;
        current = null;
      }
      return seen;
    }

    static Place replacing() {
      if (last != null) {
        assertThat(last.zone()).isNotEmpty();
      }
      last = Place.seen();
      return last;
    }

    static Place looping() {
      awaited = null;
      while (awaited == null) {
        awaited = Place.seen();
      }
      return awaited;
    }

    static Place failing() {
      if (failed == null) {
        failed = new Place(Place.seen().zone().substring(99), Locale.ROOT);
      }
      return failed;
    }
  }

  @TestFactory
  Stream<DynamicTest> otherCodeFollowsTheScope() {
    Map<String, Callable<Place>> idioms =
        Map.of(
            "by locale", () -> LookAlikes.byLocale(Locale.getDefault()),
            "by joined key", () -> LookAlikes.byJoinedKey("a", Locale.getDefault().getLanguage()),
            "outermost on thread", LookAlikes::outermostOnThread,
            "outermost", LookAlikes::outermost,
            "replacing", LookAlikes::replacing,
            "looping", LookAlikes::looping);
    return DynamicTest.stream(
        idioms.entrySet().stream(),
        Map.Entry::getKey,
        idiom -> {
          for (Place place : Place.ALL) {
            assertThat(place.call(idiom.getValue())).isEqualTo(place);
          }
        });
  }

  private static final class Settings {
    private volatile Locale published;
    private Locale locked;
    private Locale unshared;

    Locale published() {
      if (published == null) {
        published = Locale.getDefault();
      }
      return published;
    }

    synchronized Locale locked() {
      if (locked == null) {
        locked = Locale.getDefault();
      }
      return locked;
    }

    Locale unshared() {
      if (unshared == null) {
        unshared = Locale.getDefault();
      }
      return unshared;
    }
  }

  @Test
  void anObjectsLazyDefaultIsTheProcessesIfItIsMadeForSharing() throws Exception {
    Settings settings = new Settings();
    assertThat(Place.TOKYO.call(settings::published)).isEqualTo(Place.ROOT.locale());
    assertThat(Place.TOKYO.call(settings::locked)).isEqualTo(Place.ROOT.locale());
    assertThat(Place.TOKYO.call(settings::unshared)).isEqualTo(Place.TOKYO.locale());
  }

  @Test
  void aCacheThatFailsToFillLeavesTheScopeItsZone() throws Exception {
    Place.TOKYO.call(
        () ->
            assertThatThrownBy(LookAlikes::failing).isInstanceOf(IndexOutOfBoundsException.class));
  }
}
