package dev.ambit.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** Tests that know nothing of Ambit. None checks until all have set their values. */
final class TwoHundred {
  private static final int COUNT = 200;
  private static volatile CountDownLatch allSet = new CountDownLatch(0);

  @RepeatedTest(COUNT)
  void setsEverything(RepetitionInfo repetition) throws InterruptedException {
    int number = repetition.getCurrentRepetition();
    Locale locale = Locale.forLanguageTag(String.format(Locale.ROOT, "en-%03d", number));
    String zone = String.format(Locale.ROOT, "GMT+%02d:%02d", number / 60, number % 60);
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Locale.setDefault(locale);
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    System.setProperty("test.number", "" + number);
    System.setOut(new PrintStream(out, true, UTF_8));
    allSet.countDown();
    assertTrue(allSet.await(60, TimeUnit.SECONDS), "the tests did not all run at once");

    System.out.print(number);
    assertEquals(locale, Locale.getDefault());
    assertEquals(ZoneId.of(zone), ZoneId.systemDefault());
    assertEquals(number, Integer.getInteger("test.number"));
    assertEquals("" + number, out.toString(UTF_8));
  }

  /** Takes JUnit's executor and whether to auto-detect extensions, and prints how many passed. */
  public static void main(String[] arguments) {
    PrintStream console = System.out;
    allSet = new CountDownLatch(COUNT);
    boolean autoDetect = Boolean.parseBoolean(arguments[1]);
    Launch launch =
        Launch.of(Launch.parallel(COUNT + 8, arguments[0], autoDetect), TwoHundred.class);
    console.print(launch.passed.size() + " passed");
    launch.failures.stream().limit(1).forEach(failure -> console.print("; " + failure));
  }
}
