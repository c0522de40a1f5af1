package dev.ambit.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Random attachments and closes, in any order and any number of times, on both storages. */
@SuppressWarnings("MustBeClosedChecker")
class SameAsTheSdkTest {
  private static final int STEPS = 40;
  private static final ContextKey<Integer> KEY = ContextKey.named("number");
  private static final List<Context> CONTEXTS =
      IntStream.range(0, 3).mapToObj(number -> Context.root().with(KEY, number)).toList();

  private final List<ExecutorService> threads =
      Stream.generate(Executors::newSingleThreadExecutor).limit(2).toList();

  @AfterEach
  void stopThreads() {
    threads.forEach(ExecutorService::shutdown);
  }

  /** Returns a lazy program, each of whose steps gives the context that is current after it. */
  private static Stream<String> program(ContextStorage storage, int seed) {
    Random random = new Random(seed);
    List<Scope> handles = new ArrayList<>();
    return IntStream.range(0, STEPS)
        .mapToObj(
            step -> {
              if (step == 0) {
                // Whatever the last program left on this thread is out of reach beneath this.
                Scope unused = storage.attach(Context.root().with(KEY, -1));
              } else if (handles.isEmpty() || random.nextInt(3) == 0) {
                handles.add(storage.attach(CONTEXTS.get(random.nextInt(CONTEXTS.size()))));
              } else {
                Collections.shuffle(handles, random);
                handles.get(0).close();
              }
              return String.valueOf(storage.current());
            });
  }

  private List<String> expected(int seed) throws Exception {
    return threads
        .get(0)
        .submit(() -> program(ContextStorage.defaultStorage(), seed).toList())
        .get();
  }

  @Test
  void onOneThreadInTheRootAndInAScope() throws Exception {
    ContextStorage storage = new TaskContextStorage();
    for (int seed = 0; seed < 2000; seed++) {
      List<String> expected = expected(seed);
      assertThat(program(storage, seed).toList()).as("seed " + seed).isEqualTo(expected);
      assertThat(new dev.ambit.Scope().bind(program(storage, seed)).toList())
          .as("seed " + seed)
          .isEqualTo(expected);
    }
  }

  @Test
  void inCodeThatChangesThreadAtEachStep() throws Exception {
    ContextStorage storage = new TaskContextStorage();
    for (int seed = 0; seed < 200; seed++) {
      Iterator<String> steps = new dev.ambit.Scope().bind(program(storage, seed).iterator());
      List<String> seen = new ArrayList<>();
      for (int step = 0; step < STEPS; step++) {
        seen.add(threads.get(step % 2).submit(steps::next).get());
      }
      assertThat(seen).as("seed " + seed).isEqualTo(expected(seed));
    }
  }
}
