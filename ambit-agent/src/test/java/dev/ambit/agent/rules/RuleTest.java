package dev.ambit.agent.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "callback a.B$C#on(1)",
        "CALLBACK   a.B$C # on ( 1 ) # a comment, with # in it",
        "callback a.B$C#on(1)#comment"
      })
  void spacingAndCaseDoNotMatter(String line) {
    assertThat(Rule.parse(line)).isEqualTo(new Rule(false, "callback", "a/B$C", "on", "1"));
  }

  @ParameterizedTest
  @CsvSource({
    "shared a.B#on, on",
    "Optional shared a.B#on(), ?on",
    "shared a.*#*, ?*",
    "shared a.B#<init>, <init>"
  })
  void whatNeedNotExist(String line, String method) {
    assertThat(Rule.parse(line).methodAlone()).isEqualTo(method);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "shared | a rule is a word",
        "optional | a rule is a word",
        "a.B#on | a rule is a word",
        "shared a.B on#x | a rule is a word",
        "shared a..B#on | not the name of a class",
        "shared a/B#on | not the name of a class",
        "shared *#on | not the name of a class",
        "shared java.*#* | Ambit itself runs on",
        "shared a.B# | not the name of a method",
        "shared a.B#on(1 | not the name of a method",
        "shared a.B#<clinit> | not the name of a method",
        "shared a.B#on(1) | takes no argument",
        "callback a.B#on(-1) | needs the position",
        "callback a.B#on(Runnable) | needs the position",
        "queued a.B#on(99999999999) | needs the position"
      })
  void aBadLineNamesItsFault(String line, String message) {
    assertThatThrownBy(
            () -> {
              Rule rule = Rule.parse(line);
              Verb.valueOf(rule.word().toUpperCase(Locale.ROOT)).add(rule, new ClassHooks("a/B"));
            })
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }
}
