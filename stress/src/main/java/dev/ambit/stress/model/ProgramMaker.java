package dev.ambit.stress.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Makes the program for a seed. */
final class ProgramMaker {
  private static final int DEPTH = 4;
  private static final boolean HAS_FIBERS = Runtime.version().feature() >= 21;

  private final SplittableRandom random;
  private int ids = Step.SCOPES;

  private ProgramMaker(long seed) {
    random = new SplittableRandom(seed);
  }

  static List<Step> make(long seed) {
    ProgramMaker maker = new ProgramMaker(seed);
    return List.of(maker.visit(DEPTH), maker.step(DEPTH));
  }

  private List<Step> body(int depth) {
    List<Step> steps = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      steps.add(step(depth - 1));
    }
    steps.add(new Step.Read(ids++));
    return steps;
  }

  private Step step(int depth) {
    return switch (random.nextInt(depth <= 0 ? 7 : 20)) {
      case 0, 1, 2 -> new Step.Read(ids++);
      case 3, 4, 5, 6 -> new Step.Write(ids++);
      case 7, 8, 9, 10, 11 -> visit(depth);
      case 12 -> new Step.Cancelled(body(0));
      case 13 -> coroutine(depth);
      default -> new Step.HandOff(any(Step.Route.values()), anyScope(), rarely(), body(depth));
    };
  }

  private Step visit(int depth) {
    int scope = random.nextInt(Step.NEW_SCOPE, Step.SCOPES);
    return new Step.Visit(ids++, any(Step.Entering.values()), scope, rarely(), body(depth));
  }

  private Step coroutine(int depth) {
    Step.Kind kind = HAS_FIBERS ? any(Step.Kind.values()) : Step.Kind.GENERATOR;
    List<List<Step>> parts = List.of(body(depth - 1), body(depth - 1), body(depth - 1));
    return new Step.Coroutine(
        kind, anyScope(), random.nextInt(parts.size() + 1), anyScope(), parts);
  }

  private int anyScope() {
    return random.nextInt(Step.SCOPES);
  }

  private boolean rarely() {
    return random.nextInt(6) == 0;
  }

  private <T> T any(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
