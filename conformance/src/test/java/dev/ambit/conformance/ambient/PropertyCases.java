package dev.ambit.conformance.ambient;

import static dev.ambit.conformance.ambient.RootRecorded.isolated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.Thread.UncaughtExceptionHandler;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The system properties and the default handler of an isolated scope. */
class PropertyCases {
  private static final String KEY = "ambient.key";

  @AfterEach
  void clear() {
    System.clearProperty(KEY);
  }

  private static String value() {
    return System.getProperty(KEY);
  }

  @Test
  void everyAccessorFollowsTheScope() {
    System.setProperty(KEY, "root");
    Threads.togetherInScopes(
        3,
        (index, meet) -> {
          Ambient.isolate();
          String own = String.valueOf(index);
          assertThat(System.setProperty(KEY, own)).isEqualTo("root");
          meet.run();
          assertThat(Threads.onNewThread(PropertyCases::value)).isEqualTo(own);
          assertThat(System.getProperty(KEY, "none")).isEqualTo(own);
          assertThat(Integer.getInteger(KEY)).isEqualTo(index);
          assertThat(System.getProperties()).containsEntry(KEY, own).containsKey("java.home");
          assertThat(ManagementFactory.getRuntimeMXBean().getSystemProperties())
              .containsEntry(KEY, own);
          assertThat(System.clearProperty(KEY)).isEqualTo(own);
          assertThat(System.getProperty(KEY, "none")).isEqualTo("none");
          assertThat(System.getProperties().stringPropertyNames()).doesNotContain(KEY);
        });
    assertThat(value()).isEqualTo("root");
  }

  @Test
  void aScopeThatIsNotIsolatedSetsTheProcesssProperty() {
    new Scope().run(() -> System.setProperty(KEY, "shared"));
    assertThat(value()).isEqualTo("shared");
  }

  @Test
  void badKeysAreRefusedAsEver() {
    isolated(
        () -> {
          assertThatNullPointerException().isThrownBy(() -> System.getProperty(null));
          assertThatNullPointerException().isThrownBy(() -> System.setProperty(KEY, null));
          assertThatIllegalArgumentException().isThrownBy(() -> System.setProperty("", "x"));
        });
  }

  @Test
  void whatTheScopeHasNotChangedFollowsTheRoot() {
    Scope follower = isolated(() -> {});
    Scope clearer = isolated(() -> System.clearProperty(KEY));
    System.setProperty(KEY, "later");
    assertThat(follower.call(PropertyCases::value)).isEqualTo("later");
    assertThat(clearer.call(PropertyCases::value)).isNull();
  }

  @Test
  void theScopeFollowsTheRootToANewObject() {
    Properties roots = System.getProperties();
    Scope follower = isolated(() -> System.setProperty("ambient.own", "kept"));
    System.setProperties((Properties) roots.clone());
    try {
      System.setProperty(KEY, "later");
      assertThat(follower.call(PropertyCases::value)).isEqualTo("later");
      assertThat(follower.call(System::getProperties)).containsKeys(KEY, "ambient.own");
      Properties replacement = System.getProperties();
      follower.run(
          () -> {
            System.setProperties(replacement);
            System.setProperty(KEY, "own");
          });
      assertThat(value()).isEqualTo("later");
    } finally {
      System.setProperties(roots);
    }
  }

  @Test
  void theRootCanBeGivenAScopesObject() {
    Properties roots = System.getProperties();
    Scope scope = isolated(() -> System.setProperty(KEY, "own"));
    System.setProperties(scope.call(System::getProperties));
    try {
      assertThat(value()).isEqualTo("own");
      assertThat(scope.call(() -> System.getProperty("java.home"))).isNotNull();
      assertThat(isolated(() -> {}).call(System::getProperties)).containsKeys(KEY, "java.home");
    } finally {
      System.setProperties(roots);
    }
  }

  @Test
  void theDefaultsOfTheRootsObjectAreListedAndCloned() {
    Properties roots = System.getProperties();
    System.setProperties(new Properties(roots));
    try {
      isolated(
          () -> {
            assertThat(System.getProperties().stringPropertyNames()).contains("java.home");
            System.setProperties((Properties) System.getProperties().clone());
            assertThat(System.getProperty("java.home")).isNotNull();
          });
    } finally {
      System.setProperties(roots);
    }
  }

  @Test
  void childrenShareUntilTheyIsolate() {
    isolated(
        () -> {
          new Scope().run(() -> System.setProperty(KEY, "shared"));
          Scope child = isolated(() -> {});
          assertThat(System.setProperty(KEY, "parent")).isEqualTo("shared");
          assertThat(child.call(() -> System.setProperty(KEY, "child"))).isEqualTo("shared");
          assertThat(value()).isEqualTo("parent");
        });
  }

  @Test
  void theWholeObjectCanBeSavedReplacedAndRestored() {
    Properties roots = System.getProperties();
    isolated(
        () -> {
          System.setProperty(KEY, "first");
          Properties saved = System.getProperties();
          Properties copy = (Properties) saved.clone();
          System.setProperties(copy);
          System.setProperty(KEY, "second");
          isolated(() -> assertThat(System.setProperty(KEY, "child")).isEqualTo("second"));
          assertThat(System.getProperties()).isSameAs(copy).containsEntry(KEY, "second");
          System.setProperties(saved);
          assertThat(value()).isEqualTo("first");
          System.setProperties(null);
          assertThat(value()).isNull();
          System.setProperties(roots);
          System.setProperty(KEY, "third");
        });
    assertThat(System.getProperties()).isSameAs(roots).doesNotContainKey(KEY);
  }

  private static void edit(Properties properties) throws Exception {
    properties.load(new StringReader("a=1\nb=2\nc=3"));
    properties.putAll(Map.of("d", "4", "number", 5));
    properties.putIfAbsent("java.home", "ignored");
    properties.merge("a", "0", (old, more) -> old + "" + more);
    properties.computeIfPresent("b", (key, old) -> null);
    properties.replace("c", "3", "33");
    properties.keySet().remove("os.arch");
    properties.values().removeIf("4"::equals);
    for (Map.Entry<Object, Object> entry : properties.entrySet()) {
      if (entry.getKey().equals("os.name")) {
        entry.setValue("changed");
      }
    }
  }

  @Test
  void theObjectActsAsPlainProperties() throws Exception {
    Properties before = (Properties) System.getProperties().clone();
    Properties plain = (Properties) before.clone();
    Properties own = isolated(() -> {}).call(System::getProperties);
    edit(plain);
    edit(own);
    assertThat(own.equals(plain) && plain.equals(own)).isTrue();
    assertThat(own).hasSameHashCodeAs(plain).hasSameSizeAs(plain);
    assertThat(own.getProperty("number")).isNull();
    assertThat(new Properties(own).stringPropertyNames()).isEqualTo(plain.stringPropertyNames());

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(own);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(plain);

    own.remove("number");
    StringWriter stored = new StringWriter();
    own.store(stored, null);
    assertThat(stored.toString()).contains("os.name=changed").doesNotContain("os.arch=");
    own.clear();
    assertThat(own).isEmpty();
    assertThat(System.getProperties()).isEqualTo(before);
  }

  @Test
  void noMapMethodOfThisJdkMissesTheScopesChanges() {
    Class<?> own = isolated(() -> {}).call(System::getProperties).getClass();
    for (Method method : own.getMethods()) {
      boolean ofMap =
          Arrays.stream(Map.class.getMethods())
              .anyMatch(other -> other.getName().equals(method.getName()));
      if (ofMap && !Modifier.isStatic(method.getModifiers())) {
        assertThat(method.getDeclaringClass()).as(method.toString()).isEqualTo(own);
      }
    }
  }

  @Test
  void resettingTheZoneReadsTheScopesProperty() {
    String roots = ZoneCases.zone();
    isolated(
        () -> {
          TimeZone.setDefault(null);
          System.setProperty("user.timezone", "Asia/Tokyo");
          assertThat(ZoneCases.zone()).isEqualTo("Asia/Tokyo");
        });
    assertThat(ZoneCases.zone()).isEqualTo(roots);
  }

  @Test
  void eachScopeHasItsOwnDefaultHandler() {
    Threads.togetherInScopes(
        2,
        (index, meet) -> {
          Ambient.isolate();
          CompletableFuture<Throwable> seen = new CompletableFuture<>();
          Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> seen.complete(thrown));
          meet.run();
          RuntimeException failure = new RuntimeException();
          new Thread(
                  () -> {
                    throw failure;
                  })
              .start();
          assertThat(Threads.result(seen)).isSameAs(failure);
        });
    assertThat(Thread.getDefaultUncaughtExceptionHandler()).isNull();
  }

  @Test
  void aScopeWithoutAHandlerHasTheRootsAndCanRemoveIt() {
    Scope scope = isolated(() -> {});
    UncaughtExceptionHandler roots = (thread, thrown) -> {};
    Thread.setDefaultUncaughtExceptionHandler(roots);
    try {
      assertThat(scope.call(Thread::getDefaultUncaughtExceptionHandler)).isSameAs(roots);
      scope.run(() -> Thread.setDefaultUncaughtExceptionHandler(null));
      assertThat(scope.call(Thread::getDefaultUncaughtExceptionHandler)).isNull();
      assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(roots);
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(null);
    }
  }
}
