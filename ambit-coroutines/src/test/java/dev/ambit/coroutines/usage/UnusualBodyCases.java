package dev.ambit.coroutines.usage;

import static dev.ambit.coroutines.usage.GeneratorCases.drain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.coroutines.Emitter;
import dev.ambit.coroutines.Generator;
import dev.ambit.coroutines.examples.Vault;
import java.util.Objects;
import kotlin.jvm.internal.Intrinsics;
import org.junit.jupiter.api.Test;

/** Bodies that keep values of inaccessible types, or check their emitter for null. */
class UnusualBodyCases extends Scopes {
  @Test
  @SuppressWarnings("JdkObsolete") // Its superclass is the point.
  void aVarOfAnInaccessibleType() {
    Generator<String> generator =
        Generator.of(
            out -> {
              var text = log.isEmpty() ? new StringBuilder("a") : new StringBuffer("b");
              for (long n = 0; n < 2; n++) {
                out.emit("" + text + n);
              }
            });
    assertThat(drain(generator)).containsExactly("a0", "a1");
  }

  @Test
  void anInaccessibleValueInMidExpression() {
    Generator<String> generator =
        Generator.of(
            out -> {
              Vault.Item item = Vault.hide("item");
              out.emit(Vault.reveal(Vault.hide("one"), out.emit("first")));
              out.emit(Vault.revealFirst(Vault.hideAll("many"), passOn(out, "second")));
              out.emit(Vault.reveal(item));
            });
    assertThat(generator.next()).isEqualTo("first");
    assertThat(generator.send("!")).isEqualTo("one!");
    assertThat(drain(generator)).containsExactly("second", "many?", "item");
  }

  private static String passOn(Emitter<String> out, String element) {
    element += Vault.reveal(Vault.hide(""), "");
    Vault.reveal(Vault.hide("kept"), out.emit(element));
    return "?";
  }

  @Test
  void nullChecksOfTheEmitter() {
    Generator<String> generator =
        Generator.of(
            out -> {
              Intrinsics.checkNotNullParameter(out, "out");
              Intrinsics.checkNotNull(out);
              out.emit("Kotlin's");
              Objects.requireNonNull(out, "out").emit("Java's");
            });
    assertThat(drain(generator)).containsExactly("Kotlin's", "Java's");
  }
}
