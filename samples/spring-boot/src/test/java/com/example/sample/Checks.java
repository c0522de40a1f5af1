package com.example.sample;

import static com.example.sample.Sample.eventually;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import tools.jackson.databind.JsonNode;

/** What must hold of a running sample, on any server. The checks run in order, once each. */
final class Checks {
  private final Sample sample;

  private Checks(Sample sample) {
    this.sample = sample;
  }

  static List<DynamicTest> of(Sample sample) {
    Checks checks = new Checks(sample);
    List<DynamicTest> tests = new ArrayList<>();
    tests.add(dynamicTest("work that outlives 400 responses", checks::crowd));
    tests.add(dynamicTest("each scheduled run is an operation", checks::scheduledRuns));
    tests.add(dynamicTest("a lazy singleton is built in the root", checks::lazySingleton));
    tests.add(dynamicTest("an answer from Reactor", () -> checks.answersLater("reactor")));
    tests.add(dynamicTest("a request that fails", checks::failure));
    if (sample.build.isServlet()) {
      tests.add(dynamicTest("an answer from a Callable", () -> checks.answersLater("callable")));
      tests.add(dynamicTest("transactions and JPA sessions stay put", checks::transaction));
    }
    tests.add(dynamicTest("no operation is left open", checks::nothingIsLeft));
    return tests;
  }

  private int probes() {
    return sample.build.isServlet() ? 10 : 6;
  }

  private void crowd() throws Exception {
    Crowd.visit(sample);
    eventually(
        () ->
            assertThat(sample.operations())
                .filteredOn("HELD GET /work"::equals)
                .hasSize(Crowd.VISITS));
    assertThat(meter("live")).isGreaterThan(Crowd.VISITS);

    Sample.post(sample.requestAs("operator", "/gate").header("X-Visit", "the opener"));

    int count = Crowd.VISITS * Crowd.HAND_OFFS;
    List<Map<String, String>> readings = sample.readings("crowd", count);
    assertThat(Crowd.tally(readings))
        .isEqualTo(new Crowd.Tally(count * probes(), Map.of(), Map.of()));
    assertOneBasketEach(readings, Crowd.VISITS);
  }

  /** Checks that the readings of each id share a basket, and that no other id has it. */
  static void assertOneBasketEach(List<Map<String, String>> readings, int ids) {
    Map<String, Set<String>> baskets =
        readings.stream()
            .collect(
                groupingBy(
                    reading -> reading.get("id"),
                    mapping(reading -> reading.get("basket"), toSet())));
    assertThat(baskets.values())
        .hasSize(ids)
        .doesNotHaveDuplicates()
        .allSatisfy(own -> assertThat(own).hasSize(1).doesNotContain("-"));
  }

  private void scheduledRuns() {
    List<Map<String, String>> readings = sample.readings("sweep", 12);

    assertOneBasketEach(readings, 6);
    for (Map<String, String> reading : readings) {
      String own = reading.get("via").equals("start") ? "-" : reading.get("id");
      assertThat(reading).containsEntry("mdc", own).containsEntry("user", own);
    }
    assertThat(sample.log())
        .containsPattern("ERROR \\[sweep-delay-2].*error occurred in scheduled task")
        .containsPattern("ERROR \\[sweep-cron-2].*error occurred in scheduled task");
  }

  private void lazySingleton() {
    assertThat(sample.readings("catalogue", 2))
        .allSatisfy(
            reading ->
                assertThat(reading)
                    .containsAllEntriesOf(Map.of("mdc", "-", "user", "-", "bean", "-")));
  }

  private HttpRequest.Builder visit(String path, String id) {
    return Crowd.describe(sample.requestAs("user7", path + "?id=" + id), id);
  }

  private void answersLater(String way) {
    String id = way + "-7-0";

    HttpResponse<String> response = Sample.send(visit("/" + way, id));

    assertThat(response.body()).isEqualTo(id);
    Map<String, String> reading = sample.readings(way, 1).get(0);
    reading.remove("defaultLocale"); // Only /work sets it.
    assertThat(Crowd.tally(List.of(reading)))
        .isEqualTo(new Crowd.Tally(probes() - 1, Map.of(), Map.of()));
    assertSameBeanInLaterDispatch(response, id);
  }

  private void failure() {
    HttpResponse<String> response = Sample.send(visit("/fail", "fail-7-0"));

    assertThat(response.statusCode()).isEqualTo(500);
    assertSameBeanInLaterDispatch(response, "fail-7-0");
  }

  private void assertSameBeanInLaterDispatch(HttpResponse<String> response, String id) {
    if (sample.build.isServlet()) {
      assertThat(response.headers().firstValue("X-Visit-Later")).contains(id);
    }
  }

  private void transaction() {
    JsonNode views = Sample.post(visit("/notes", "note-7-0"));

    assertThat(views.get("here").asString())
        .isEqualTo("visit=note-7-0 transaction=true session=true row=true");
    assertThat(views.get("pool").asString())
        .isEqualTo("visit=note-7-0 transaction=false session=false row=false");
  }

  private void nothingIsLeft() {
    eventually(() -> assertThat(sample.operations()).isEmpty());
    eventually(() -> assertThat(meter("live")).as("the request that asks").isOne());
    assertThat(meter("ended")).isGreaterThan(Crowd.VISITS).isLessThan(meter("started"));
    JsonNode baskets = sample.get("/baskets");
    assertThat(baskets.get("destroyed").asInt())
        .isEqualTo(baskets.get("made").asInt())
        .isGreaterThan(Crowd.VISITS);
    assertThat(
            sample
                .log()
                .lines()
                .filter(Pattern.compile("WARNING: Ambit|WARN.* dev\\.ambit").asPredicate()))
        .as("warnings")
        .isEmpty();
  }

  private int meter(String name) {
    return sample
        .get("/actuator/metrics/ambit.operations." + name)
        .at("/measurements/0/value")
        .asInt();
  }
}
