package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.coroutines.Generator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/**
 * Runs each random body eagerly and as a generator, with the same seeded replies, and compares all
 * that the two did. Prints how many elements were compared.
 */
public final class RandomBodyRunner {
  private static final int SCRIPTS = 6;

  private RandomBodyRunner() {}

  /** What a run did, in order. */
  public static final class Trace {
    private final List<String> events = new ArrayList<>();

    public void note(Object... values) {
      events.add(Arrays.toString(values));
    }

    public boolean odd(int value) {
      return (value & 1) == 1;
    }

    public int number(Object reply) {
      return (Integer) reply;
    }
  }

  /** What the consumer throws in, and what a body throws by itself. */
  public static final class Thrown extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Thrown() {
      super(null, null, true, false);
    }
  }

  /** An object whose construction and closing leave a trace. */
  public record Box(Trace trace, int small, double wide, Object inner) implements AutoCloseable {
    public Box {
      trace.note("made", small, wide, Objects.hashCode(inner));
    }

    @Override
    public int hashCode() {
      return Objects.hash(small, wide, inner);
    }

    @Override
    public void close() {
      trace.note("closed", small);
    }
  }

  /** The consumer's side: for each element a number, a {@link Thrown}, or null for a close. */
  private static final class Script {
    private final Random random;
    private final int throwOneIn;
    private int left;

    Script(int seed) {
      random = new Random(seed);
      throwOneIn = seed % 2 == 0 ? Integer.MAX_VALUE : 12;
      left = seed % 3 == 0 ? 1 + random.nextInt(30) : 400;
    }

    Object reply() {
      if (left-- <= 0) {
        return null;
      }
      return random.nextInt(throwOneIn) == 0 ? new Thrown() : (Object) random.nextInt(100);
    }
  }

  private static final class Closed extends Error {
    private static final long serialVersionUID = 1;
  }

  /** Stands in for the emitter, and answers each element at once. */
  public static final class Eager {
    private final Trace trace;
    private final Script script;
    private boolean closed;

    private Eager(Trace trace, Script script) {
      this.trace = trace;
      this.script = script;
    }

    public Object emit(Object element) {
      if (!closed) {
        trace.note("element", element);
        Object reply = script.reply();
        if (reply instanceof Thrown thrown) {
          throw thrown;
        }
        if (reply != null) {
          return reply;
        }
      }
      closed = true;
      throw new Closed();
    }

    public void emitAll(Iterable<?> source) {
      source.forEach(this::emit);
    }
  }

  private static List<String> eagerly(MethodHandle body, int seed) throws Throwable {
    Trace trace = new Trace();
    try {
      trace.note("returned", body.invoke(trace, 1L, new Eager(trace, new Script(seed)), seed));
    } catch (Thrown thrown) {
      trace.note("threw");
    } catch (Closed closed) {
      trace.note("was closed");
    }
    return trace.events;
  }

  private static List<String> lazily(Generator<Object> generator, Trace trace, Script script) {
    try {
      Object element = generator.hasNext() ? generator.next() : null;
      while (!hasReturned(generator)) {
        trace.note("element", element);
        Object reply = script.reply();
        if (reply == null) {
          close(generator);
          trace.note("was closed");
          return trace.events;
        }
        element =
            reply instanceof Thrown thrown ? generator.throwInto(thrown) : generator.send(reply);
      }
      trace.note("returned", generator.getReturn());
    } catch (Thrown thrown) {
      trace.note("threw");
    }
    return trace.events;
  }

  private static boolean hasReturned(Generator<Object> generator) {
    try {
      generator.getReturn();
      return true;
    } catch (IllegalStateException suspended) {
      return false;
    }
  }

  private static void close(Generator<Object> generator) {
    try {
      generator.close();
    } catch (IllegalStateException e) {
      assertThat(e).hasMessageContaining("suspended again");
    }
  }

  /** Takes the number of bodies. */
  public static void main(String[] arguments) throws Throwable {
    Class<?> bodies = Class.forName(RandomBodySource.CLASS);
    long elements = 0;
    for (int number = 0; number < Integer.parseInt(arguments[0]); number++) {
      MethodType type =
          MethodType.methodType(long.class, Trace.class, long.class, Eager.class, int.class);
      MethodHandle eager = MethodHandles.lookup().findStatic(bodies, "body" + number, type);
      for (int seed = number * SCRIPTS; seed < (number + 1) * SCRIPTS; seed++) {
        List<String> expected = eagerly(eager, seed);
        Trace trace = new Trace();
        Generator<Object> generator =
            ((Starter) bodies.getConstructor().newInstance()).start(number, trace, seed);
        assertThat(lazily(generator, trace, new Script(seed)))
            .as("body %d, script %d", number, seed)
            .isEqualTo(expected);
        elements += expected.stream().filter(event -> event.startsWith("[element")).count();
      }
    }
    System.out.println(elements);
  }

  /** What the class of bodies implements. */
  public interface Starter {
    Generator<Object> start(int number, Trace trace, int seed);
  }
}
