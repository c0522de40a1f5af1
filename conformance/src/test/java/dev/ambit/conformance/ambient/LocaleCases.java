package dev.ambit.conformance.ambient;

import static java.util.Locale.Category.DISPLAY;
import static java.util.Locale.Category.FORMAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.ambit.Scope;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The default locale, under the agent. */
public class LocaleCases {
  public static class Greeting extends ListResourceBundle {
    @Override
    protected Object[][] getContents() {
      return new Object[][] {{"text", text()}};
    }

    String text() {
      return "hello";
    }
  }

  public static class Greeting_de extends Greeting {
    @Override
    String text() {
      return "hallo";
    }
  }

  public static class Greeting_fr extends Greeting {
    @Override
    String text() {
      return "salut";
    }
  }

  @BeforeEach
  @AfterEach
  void rootIsAmerican() {
    Locale.setDefault(Locale.US);
  }

  static Scope scopeIn(Locale locale) {
    Scope scope = new Scope();
    scope.run(() -> Locale.setDefault(locale));
    return scope;
  }

  private static List<Locale> defaults() {
    return List.of(Locale.getDefault(), Locale.getDefault(DISPLAY), Locale.getDefault(FORMAT));
  }

  private static String greeting() {
    return ResourceBundle.getBundle(Greeting.class.getName()).getString("text");
  }

  @Test
  void aScopesLocaleStaysInThatScope() {
    Scope other = new Scope();
    Scope german = scopeIn(Locale.GERMANY);
    assertThat(german.call(LocaleCases::defaults)).containsOnly(Locale.GERMANY);
    assertThat(other.call(LocaleCases::defaults)).containsOnly(Locale.US);
    assertThat(defaults()).containsOnly(Locale.US);
    assertThat(german.call(() -> Scope.getRootScope().call(LocaleCases::defaults)))
        .containsOnly(Locale.US);
  }

  @Test
  void categoriesAreSetApart() {
    Scope scope = new Scope();
    scope.run(() -> Locale.setDefault(FORMAT, Locale.GERMANY));
    assertThat(scope.call(LocaleCases::defaults))
        .containsExactly(Locale.US, Locale.US, Locale.GERMANY);
    scope.run(() -> Locale.setDefault(DISPLAY, Locale.FRANCE));
    assertThat(scope.call(LocaleCases::defaults))
        .containsExactly(Locale.US, Locale.FRANCE, Locale.GERMANY);
    assertThat(defaults()).containsOnly(Locale.US);
  }

  @Test
  void aNewScopeKeepsWhatItsCreatorHad() {
    Scope early = new Scope();
    Locale.setDefault(Locale.ITALY);
    Scope parent = scopeIn(Locale.GERMANY);
    Scope child = parent.call(Scope::new);
    parent.run(() -> Locale.setDefault(Locale.FRANCE));
    assertThat(early.call(LocaleCases::defaults)).containsOnly(Locale.US);
    assertThat(child.call(LocaleCases::defaults)).containsOnly(Locale.GERMANY);
    assertThat(new Scope().call(LocaleCases::defaults)).containsOnly(Locale.ITALY);
  }

  @Test
  void nullIsRefusedAsEver() {
    scopeIn(Locale.GERMANY)
        .run(
            () -> {
              assertThatNullPointerException().isThrownBy(() -> Locale.setDefault(null));
              assertThatNullPointerException().isThrownBy(() -> Locale.setDefault(FORMAT, null));
              assertThatNullPointerException().isThrownBy(() -> Locale.setDefault(null, Locale.UK));
              assertThatNullPointerException().isThrownBy(() -> Locale.getDefault(null));
              assertThat(defaults()).containsOnly(Locale.GERMANY);
            });
    assertThat(defaults()).containsOnly(Locale.US);
  }

  @Test
  @SuppressWarnings({"DefaultLocale", "StringCaseLocaleUsage", "JavaUtilDate"})
  void theFormattersFollowWhileOtherScopesUseThem() {
    List<Locale> locales = List.of(Locale.GERMANY, Locale.US, Locale.forLanguageTag("tr-TR"));
    List<String> expected =
        List.of(
            "1.234,5|1.234,5|1.234,5|März|März|2|I",
            "1,234.5|1,234.5|1,234.5|March|March|1|I",
            "1.234,5|1.234,5|1.234,5|Mart|Mart|2|İ");
    Threads.togetherInScopes(
        3,
        (index, meet) -> {
          Locale.setDefault(locales.get(index));
          meet.run();
          for (int i = 0; i < 100; i++) {
            String actual =
                String.join(
                    "|",
                    String.format("%,.1f", 1234.5),
                    NumberFormat.getInstance().format(1234.5),
                    MessageFormat.format("{0}", 1234.5),
                    DateTimeFormatter.ofPattern("MMMM").format(LocalDate.of(2020, 3, 15)),
                    new SimpleDateFormat("MMMM").format(1_584_230_400_000L),
                    String.valueOf(Calendar.getInstance().getFirstDayOfWeek()),
                    "i".toUpperCase());
            assertThat(actual).isEqualTo(expected.get(index));
          }
        });
  }

  @Test
  void eachTaskOnOneWorkerHasItsOwnLocale() {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      Scope.CallableOp<String, RuntimeException> ask =
          () -> Threads.result(CompletableFuture.supplyAsync(LocaleCases::greeting, pool));
      assertThat(scopeIn(Locale.GERMANY).call(ask)).isEqualTo("hallo");
      assertThat(scopeIn(Locale.FRANCE).call(ask)).isEqualTo("salut");
      assertThat(ask.call()).isEqualTo("hello");
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aBundlesFallbackLocaleIsNotCachedForOthers() {
    Scope.CallableOp<String, RuntimeException> japanese =
        () -> ResourceBundle.getBundle(Greeting.class.getName(), Locale.JAPAN).getString("text");
    assertThat(scopeIn(Locale.GERMANY).call(japanese)).isEqualTo("hallo");
    assertThat(scopeIn(Locale.FRANCE).call(japanese)).isEqualTo("salut");
    assertThat(japanese.call()).isEqualTo("hello");
  }
}
