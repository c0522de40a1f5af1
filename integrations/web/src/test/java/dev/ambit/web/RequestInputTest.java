package dev.ambit.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RequestInputTest {
  @AfterEach
  void emptyTheRoot() {
    RequestInput.setCurrent(RequestInput.builder().build());
  }

  private static Map<String, List<String>> one(String value) {
    return Map.of("k", List.of(value));
  }

  private static void fill(String value) {
    Upload upload = new Upload(value, null, 0, InputStream::nullInputStream);
    RequestInput.setCurrent(
        RequestInput.getCurrent()
            .withQuery(one(value))
            .withForm(one(value))
            .withCookies(one(value))
            .withFiles(Map.of("k", List.of(upload)))
            .withMerged(one(value)));
  }

  private static String allFive() {
    RequestInput input = RequestInput.getCurrent();
    return Stream.of(
            input.query("k"),
            input.form("k"),
            input.cookie("k"),
            input.file("k").map(Upload::fileName),
            input.merged("k"))
        .map(value -> value.orElse("-"))
        .reduce("", String::concat);
  }

  @Test
  void isEmptyInTheRoot() {
    assertThat(allFive()).isEqualTo("-----");
    assertThat(RequestInput.getCurrent().method()).isEmpty();
    assertThat(RequestInput.getCurrent().headers()).isEmpty();
  }

  @Test
  void isInheritedWhenTheScopeIsConstructed() {
    fill("a");
    Scope scope = new Scope();
    fill("b");

    assertThat(scope.call(RequestInputTest::allFive)).isEqualTo("aaaaa");
  }

  @Test
  void editsReachInnerScopesButNotTheCreator() {
    fill("a");
    Scope inner =
        new Scope()
            .call(
                () -> {
                  fill("b");
                  return new Scope();
                });

    assertThat(inner.call(RequestInputTest::allFive)).isEqualTo("bbbbb");
    assertThat(allFive()).isEqualTo("aaaaa");
  }

  @Test
  void isSharedByAScopesThreadsAndLazySequences() throws InterruptedException {
    Scope a = new Scope();
    Scope b = new Scope();
    Iterator<Integer> sequence = a.bind(Stream.generate(() -> add(1)).iterator());
    for (Thread thread :
        List.of(new Thread(a.bind(() -> add(10))), new Thread(b.bind(() -> add(500))))) {
      thread.start();
      thread.join();
    }

    assertThat(sequence.next()).isEqualTo(11);
    assertThat(b.call(sequence::next)).isEqualTo(12);
    assertThat(a.call(() -> add(0))).isEqualTo(12);
    assertThat(b.call(() -> add(0))).isEqualTo(500);
    assertThat(add(0)).isZero();
  }

  static int add(int amount) {
    RequestInput input = RequestInput.getCurrent();
    int sum = Integer.parseInt(input.query("k").orElse("0")) + amount;
    RequestInput.setCurrent(input.withQuery(one(Integer.toString(sum))));
    return sum;
  }

  @Test
  void aCopyDiffersOnlyInWhatWasReplaced() {
    RequestInput input = RequestInput.builder().query(one("q")).build().withUri("/old");

    RequestInput copy = input.withMethod("PUT").withUri("/new");

    assertThat(List.of(copy.method(), copy.uri(), input.uri()))
        .containsExactly("PUT", "/new", "/old");
    assertThat(input.method()).isNotEqualTo("PUT");
    assertThat(copy.query()).isEqualTo(input.query());
  }

  @Test
  void mergedViewIsASnapshot() {
    RequestInput input = RequestInput.builder().query(one("q")).form(one("f")).build();

    assertThat(input.withQuery(one("other")).withForm(Map.of()).merged().get("k"))
        .containsExactly("q", "f");
  }

  @Test
  void copiesWhatItIsGivenAndCannotBeChanged() {
    List<String> values = new ArrayList<>(List.of("1"));
    RequestInput input =
        RequestInput.builder()
            .header("Accept", "a")
            .header("ACCEPT", "b")
            .header("Accept", "c")
            .query(Map.of("k", values, "none", List.of()))
            .build();
    values.add("2");

    assertThat(input.query()).isEqualTo(one("1"));
    assertThat(input.headers().get("accept")).containsExactly("a", "b", "c");
    assertThat(input.withHeaders(one("v")).header("K")).contains("v");
    assertThatThrownBy(() -> input.query().get("k").add("3"))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void anUploadNeedsAnOperationAndEndsWithIt() throws IOException {
    Upload upload;
    try (Operation operation = Operation.start("job")) {
      upload =
          operation.scope().call(() -> Upload.copyOf("a", null, InputStream.nullInputStream()));
      upload.open().close();
    }

    assertThat(upload.contentType()).isEqualTo("application/octet-stream");
    assertThatThrownBy(upload::open).hasMessageContaining("deleted");
    assertThatThrownBy(() -> Upload.copyOf("a", null, InputStream.nullInputStream()))
        .hasMessageContaining("Operation.start");
  }
}
