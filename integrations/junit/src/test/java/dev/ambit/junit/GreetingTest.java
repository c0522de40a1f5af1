package dev.ambit.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The manual's example. It runs in Surefire's own JVM, so it also covers Surefire's streams. */
@SuppressWarnings("DefaultLocale")
@Scoped
class GreetingTest {
  @Test
  void inGerman(CapturedOutput output) {
    Locale.setDefault(Locale.GERMANY);
    System.setProperty("shop.currency", "EUR");

    System.out.printf("%.2f %s%n", 9.5, System.getProperty("shop.currency"));

    assertEquals("9,50 EUR", output.out().strip());
  }
}
