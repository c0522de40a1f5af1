package dev.ambit.conformance.ambient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A program in which a scope is the first to use classes of every kind, whenever they loaded. */
public final class Initialisers {
  private static final int[] VERSIONS = {45, 49, 50, 52, 61};

  private Initialisers() {}

  /** Returns what an initialiser must not keep. */
  public static Object seen() {
    return List.of(Scope.getCurrent(), Locale.getDefault(), System.getProperty("probe", "unset"));
  }

  public static class Plain {
    public static final Object SEEN = seen();
  }

  public interface Constants {
    Object SEEN = seen();
  }

  public static class Branching {
    public static final Object SEEN;

    static {
      long sum = 0;
      Object last = null;
      for (int i = 0; i < 3; i++) {
        try {
          sum += Integer.parseInt(i == 1 ? "x" : "1");
        } catch (NumberFormatException e) {
          last = seen();
        } finally {
          sum++;
        }
      }
      SEEN = sum == 5 ? last : "the loop was damaged";
    }
  }

  public static class Base {}

  public static class Derived extends Base {
    public static final Object SEEN = seen();
  }

  public static class Missing extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Verifying this needs {@link Missing}, which its loader refuses. */
  public static class Unlinkable {
    public static final Object SEEN = seen();

    static void fail() {
      throw new Missing();
    }
  }

  static class Throwing {
    static final int VALUE = Integer.parseInt("x");
  }

  static class Configuring {
    static final String NAME = "library.ready";

    static {
      System.setProperty(NAME, "yes");
    }

    static String ready() {
      return System.getProperty(NAME);
    }
  }

  private static byte[] fileOf(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Defines fresh copies of the classes above. */
  private static class Copier extends ClassLoader {
    Class<?> copy(Class<?> original, int version, boolean named) {
      byte[] bytes = fileOf(original);
      bytes[7] = (byte) version;
      return defineClass(named ? original.getName() : null, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.endsWith("$Missing")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  private static List<Class<?>> copies() {
    List<Class<?>> copies = new ArrayList<>();
    for (int version : VERSIONS) {
      for (Class<?> type : List.of(Plain.class, Constants.class, Branching.class)) {
        copies.add(new Copier().copy(type, version, true));
      }
    }
    copies.add(new Copier().copy(Plain.class, 61, false));
    return copies;
  }

  /** Starts a definition that the agent has seen, and that ends once the scope has been made. */
  private static Future<Class<?>> halfDefined(CompletableFuture<Boolean> scopeMade) {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    Copier slow =
        new Copier() {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.endsWith("$Base") && begun.complete(true)) {
              // Or a little later, if making the scope waits for this.
              scopeMade.completeOnTimeout(false, 700, TimeUnit.MILLISECONDS).join();
            }
            return super.loadClass(name, resolve);
          }
        };
    Future<Class<?>> defined = Threads.start(() -> slow.copy(Derived.class, 61, true));
    Threads.result(begun);
    return defined;
  }

  public static void main(String[] arguments) throws Exception {
    List<Class<?>> classes = copies();
    Class<?> unlinkable = new Copier().copy(Unlinkable.class, 61, true);
    classes.addAll(copies());
    CompletableFuture<Boolean> scopeMade = new CompletableFuture<>();
    Future<Class<?>> halfDefined = halfDefined(scopeMade);

    Scope scope = new Scope();
    scopeMade.complete(true);
    classes.add(Threads.result(halfDefined));
    classes.addAll(copies());
    Object inRoot = seen();

    try (Scope.Entry entry = scope.enter()) {
      Ambient.isolate();
      System.setProperty("probe", "scoped");
      Locale.setDefault(Locale.KOREA);
      Object inScope = seen();
      for (boolean initialised : List.of(true, false)) {
        classes.add(
            MethodHandles.lookup()
                .defineHiddenClass(fileOf(Plain.class), initialised)
                .lookupClass());
      }
      for (Class<?> type : classes) {
        assertThat(type.getField("SEEN").get(null))
            .as("%s, number %d", type, classes.indexOf(type))
            .isEqualTo(inRoot);
      }
      assertThatThrownBy(() -> unlinkable.getField("SEEN").get(null))
          .isInstanceOf(NoClassDefFoundError.class);
      assertThatThrownBy(() -> Class.forName(Throwing.class.getName()))
          .isInstanceOf(ExceptionInInitializerError.class);
      assertThat(Configuring.ready()).isEqualTo("yes");
      assertThat(seen()).isEqualTo(inScope).isNotEqualTo(inRoot);
    }
  }
}
