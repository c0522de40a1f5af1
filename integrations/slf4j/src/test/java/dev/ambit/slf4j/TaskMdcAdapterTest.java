package dev.ambit.slf4j;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The replacement beside Logback's own adapter. */
class TaskMdcAdapterTest {
  private static final List<String> KEYS = Arrays.asList("a", "b", null);

  private static Consumer<LogbackMDCAdapter> randomWrite(Random random) {
    String key = KEYS.get(random.nextInt(KEYS.size()));
    String value = random.nextInt(8) == 0 ? null : "v" + random.nextInt(100);
    return switch (random.nextInt(11)) {
      case 0, 1 -> mdc -> mdc.put(key, value);
      case 2, 3 -> mdc -> mdc.remove(key);
      case 4 -> LogbackMDCAdapter::clear;
      case 5 -> mdc -> mdc.setContextMap(value == null ? null : Map.of("b", value));
      case 6 -> mdc -> mdc.setContextMap(Map.of());
      case 7, 8 -> mdc -> mdc.pushByKey(key, value);
      case 9 -> mdc -> mdc.popByKey(key);
      default -> mdc -> mdc.clearDequeByKey(key);
    };
  }

  private static List<Object> after(Consumer<LogbackMDCAdapter> write, LogbackMDCAdapter mdc) {
    List<Object> seen = new ArrayList<>();
    try {
      write.accept(mdc);
    } catch (RuntimeException refused) {
      seen.add(refused.getClass());
    }
    seen.addAll(Arrays.asList(mdc.getCopyOfContextMap(), mdc.getPropertyMap()));
    seen.add(mdc.getKeys());
    for (String key : KEYS) {
      Deque<String> stack = mdc.getCopyOfDequeByKey(key);
      seen.add(mdc.get(key));
      seen.add(stack == null ? null : new ArrayList<>(stack));
    }
    return seen;
  }

  @Test
  void everyAnswerIsLogbacksIncludingNullOrEmpty() {
    Random random = new Random(7);
    LogbackMDCAdapter logbacks = new LogbackMDCAdapter();
    LogbackMDCAdapter ambits = new TaskMdcAdapter();
    new Scope()
        .run(
            () -> {
              for (int step = 0; step < 5_000; step++) {
                Consumer<LogbackMDCAdapter> write = randomWrite(random);
                assertThat(after(write, ambits)).isEqualTo(after(write, logbacks));
              }
            });
  }

  @Test
  void laterWritesReachNeitherAHandOffNorALogEvent() {
    Random random = new Random(8);
    TaskMdcAdapter mdc = new TaskMdcAdapter();
    Scope scope = new Scope();
    List<Runnable> checks = new ArrayList<>();
    scope.run(
        () -> {
          for (int step = 0; step < 2_000; step++) {
            mdc.put("key" + random.nextInt(12), "v" + step);
            mdc.remove("key" + random.nextInt(24));
            Map<String, String> then = mdc.getCopyOfContextMap();
            if (random.nextInt(4) == 0) {
              Map<String, String> logged = mdc.getPropertyMap();
              checks.add(() -> assertThat(logged).isEqualTo(then));
            } else if (random.nextInt(4) == 0) {
              Runnable task = () -> assertThat(mdc.getCopyOfContextMap()).isEqualTo(then);
              checks.add(scope.bind(task));
            }
          }
        });

    checks.forEach(Runnable::run);
  }

  @Test
  void theInstallerHasTheMethodThatLogback12Calls() {
    assertThat(LogbackInstaller.class.getMethods())
        .anyMatch(
            method ->
                method.getName().equals("configure")
                    && method.getReturnType() == void.class
                    && method.getParameterTypes()[0] == LoggerContext.class);
  }
}
