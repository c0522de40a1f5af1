package dev.ambit.coroutines.usage;

import dev.ambit.Scope;
import dev.ambit.coroutines.Emitter;
import dev.ambit.coroutines.Generator;
import java.util.List;
import org.mockito.Mockito;

/** A program with generators, to be run beside other tools that rewrite classes. */
class Evens {
  /** Loaded before the first scope and initialised after it, so the agent rewrites it twice. */
  static final class Late {
    static final List<String> WORDS = List.of("late");

    static Generator<String> words() {
      return Generator.of(out -> out.emitAll(WORDS));
    }
  }

  int limit() {
    return 3;
  }

  void emitEvens(Emitter<Integer> out) {
    for (int n = 0; n < limit(); n++) {
      if (n < 0) {
        out.emit(-1); // never reached
      }
      if (n % 2 == 0) {
        out.emit(n);
      }
    }
  }

  /** Mocks this class in mid-sequence, if given an argument. */
  public static void main(String[] arguments) throws ClassNotFoundException {
    Class.forName(Late.class.getName(), false, Evens.class.getClassLoader());
    Generator<Integer> evens = new Scope().call(() -> Generator.of(new Evens()::emitEvens));
    System.out.print(evens.next());
    if (arguments.length > 0) {
      Evens spy = Mockito.spy(new Evens());
      Mockito.doReturn(5).when(spy).limit();
      System.out.print(Generator.of(spy::emitEvens).stream().toList());
    }
    System.out.print(evens.stream().toList() + " " + Late.words().next());
  }
}
