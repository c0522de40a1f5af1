package example.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Keeps callbacks in plain lists. */
final class Stock {
  interface Watcher {
    void restocked(String item);
  }

  /** Declares one method, but is data and no callback. */
  interface Offer extends Comparable<Offer> {
    int price();
  }

  record Discount(int price) implements Offer {
    @Override
    public int compareTo(Offer other) {
      return Integer.compare(price, other.price());
    }
  }

  private record Farewell(Runnable action) {}

  private final List<Watcher> watchers = new ArrayList<>();
  private final List<Farewell> farewells = new ArrayList<>();
  private final List<Runnable> underWay = new ArrayList<>();
  private final List<Offer> offers = new ArrayList<>();

  int lowestWith(Offer offer) {
    offers.add(offer);
    return offers.stream().mapToInt(Offer::price).min().orElseThrow();
  }

  void whenRestocked(String item, Watcher watcher) {
    watchers.add(Objects.requireNonNull(watcher, item));
  }

  void cancel(Watcher watcher) {
    watchers.remove(watcher);
  }

  void restock() {
    watchers.forEach(watcher -> watcher.restocked("tea"));
    watchers.clear();
  }

  void atClosing(Runnable action) {
    farewells.add(new Farewell(action));
  }

  void close() {
    farewells.stream().map(Farewell::action).forEach(Runnable::run);
  }

  /** Stores something, but not its argument. */
  List<String> label(Function<String, String> labeller) {
    List<String> labels = new ArrayList<>();
    labels.add(labeller.apply("tea"));
    return labels;
  }

  /** Keeps its argument, but no one else calls it. */
  void withinThisCall(Runnable action) {
    underWay.add(action);
    underWay.forEach(Runnable::run);
    underWay.clear();
  }
}
