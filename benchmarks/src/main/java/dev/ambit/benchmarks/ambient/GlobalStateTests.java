package dev.ambit.benchmarks.ambient;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ambit.junit.Scoped;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The tests that {@link ParallelTests} times: each sets four things, waits, and checks them. */
final class GlobalStateTests {
  private static final int COUNT = 200;
  private static final long WAIT_MILLIS = Long.getLong("wait", 0);

  private GlobalStateTests() {}

  static class WithLocks {
    @RepeatedTest(COUNT)
    @ResourceLock(Resources.LOCALE)
    @ResourceLock(Resources.TIME_ZONE)
    @ResourceLock(Resources.SYSTEM_PROPERTIES)
    @ResourceLock(Resources.SYSTEM_OUT)
    void test(RepetitionInfo repetition) throws InterruptedException {
      setAndCheck(repetition.getCurrentRepetition());
    }
  }

  @Scoped
  static class WithScopes {
    @RepeatedTest(COUNT)
    void test(RepetitionInfo repetition) throws InterruptedException {
      setAndCheck(repetition.getCurrentRepetition());
    }
  }

  private static void setAndCheck(int number) throws InterruptedException {
    String own = Integer.toString(100 + number);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Locale.setDefault(Locale.forLanguageTag("en-" + own));
    TimeZone.setDefault(new SimpleTimeZone(number * 60_000, own));
    System.setProperty("own", own);
    System.setOut(new PrintStream(printed, true, UTF_8));
    Thread.sleep(WAIT_MILLIS);
    System.out.print(Locale.getDefault().getCountry());
    System.out.print(TimeZone.getDefault().getID());
    System.out.print(System.getProperty("own"));
    assertEquals(own.repeat(3), printed.toString(UTF_8));
  }

  /** Runs the class of the given name, and fails unless all its tests pass. */
  public static void main(String[] arguments) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(arguments[0]))
                .build(),
            listener);
    assertEquals(COUNT, listener.getSummary().getTestsSucceededCount(), "tests passed");
  }
}
