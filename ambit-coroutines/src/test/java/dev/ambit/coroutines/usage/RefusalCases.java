package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ambit.coroutines.Emitter;
import dev.ambit.coroutines.Generator;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Bodies that cannot be rewritten. The line that each error must name ends with a comment. */
class RefusalCases extends Scopes {
  private Object kept;

  private void assertRefused(Generator.Body<String> body, String marker, String fix)
      throws IOException {
    String file = "ambit-coroutines/src/test/java/dev/ambit/coroutines/usage/RefusalCases.java";
    List<String> lines = Files.readAllLines(Jvm.projectRoot().resolve(file));
    String marked = lines.stream().filter(line -> line.endsWith("// " + marker)).findAny().get();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Generator.of(body))
        .withMessageContainingAll("(RefusalCases.java:" + (lines.indexOf(marked) + 1) + ")", fix);
    assertThat(log).isEmpty();
    assertThat(kept).isNull();
  }

  @Test
  void theEmitterInALambda() throws IOException {
    assertRefused(
        out -> {
          log.add("ran");
          List.of("x").forEach(element -> out.emit(element)); // lambda
        },
        "lambda",
        "Use a loop");
  }

  @Test
  void theEmitterInAField() throws IOException {
    assertRefused(
        out -> {
          Object alias = log.isEmpty() ? out : "";
          kept = alias; // field
        },
        "field",
        "escapes");
  }

  @Test
  void theEmitterGivenAway() throws IOException {
    assertRefused(
        out -> {
          log.add("ran");
          kept = new AtomicReference<>(out); // argument
        },
        "argument",
        "declares an Emitter parameter");
  }

  @Test
  void anEmitInsideSynchronized() throws IOException {
    assertRefused(
        out -> {
          synchronized (this) {
            out.emit("x"); // block
          }
        },
        "block",
        "emit it outside");
  }

  private synchronized void locked(Emitter<String> out) {
    out.emit("x"); // method
  }

  @Test
  void aFaultInAMethodThatTheBodyCalls() throws IOException {
    assertRefused(this::locked, "method", "synchronized");
    assertRefused(
        out -> {
          log.add("ran");
          locked(out);
        },
        "method",
        "synchronized");
  }

  @Test
  void aLockBetweenEmitsIsAllowed() {
    Generator<String> generator =
        Generator.of(
            out -> {
              try {
                synchronized (this) {
                  log.add("before");
                }
                out.emit("x");
              } finally {
                synchronized (this) {
                  log.add("after");
                }
              }
            });
    assertThat(GeneratorCases.drain(generator)).containsExactly("x");
    assertThat(log).containsExactly("before", "after");
  }

  static final class Hidden implements Generator.Body<String> {
    @Override
    public void run(Emitter<String> out) {
      out.emit("x");
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void aHiddenClassWhichNoAgentSees() throws Exception {
    try (InputStream in = Hidden.class.getResourceAsStream("RefusalCases$Hidden.class")) {
      Class<?> hidden =
          MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true).lookupClass();
      var body = (Generator.Body<String>) hidden.getDeclaredConstructor().newInstance();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Generator.of(body))
          .withMessageContaining("has not rewritten");
    }
  }
}
