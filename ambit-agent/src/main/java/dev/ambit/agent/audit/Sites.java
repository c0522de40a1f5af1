package dev.ambit.agent.audit;

import dev.ambit.agent.weave.Transformer;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The places at which something has happened, each with how often. Any thread may use it. */
final class Sites {
  private static final StackWalker STACK = StackWalker.getInstance();
  private static final int DEPTH = 3;
  private static final int SHOWN = 5;
  private static final int KEPT = 200;

  /** After so many, more evidence is not worth walking the stack for. */
  private static final int ENOUGH = 1_000;

  private final Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
  private final AtomicInteger walks = new AtomicInteger();

  /** Returns the innermost frames of the program's own, or else of its libraries. */
  static String caller() {
    List<StackFrame> frames =
        STACK.walk(all -> all.filter(Sites::isProgram).limit(40).collect(Collectors.toList()));
    List<StackFrame> own = frames.stream().filter(it -> !Known.has(it.getClassName())).toList();
    return (own.isEmpty() ? frames : own)
        .stream().limit(DEPTH).map(Sites::describe).collect(Collectors.joining(" < "));
  }

  /** Returns the name of the innermost class that is not the JDK's or Ambit's. */
  static String callingClass() {
    return STACK.walk(
        all -> all.filter(Sites::isProgram).map(StackFrame::getClassName).findFirst().orElse(""));
  }

  private static boolean isProgram(StackFrame frame) {
    String name = frame.getClassName();
    return !Transformer.startsWithAny(name, "java.", "jdk.", "sun.", "dev.ambit.")
        && !name.contains("$$")
        && !frame.getMethodName().startsWith("ambit$");
  }

  private static String describe(StackFrame frame) {
    String type = frame.getClassName();
    return type.substring(type.lastIndexOf('.') + 1)
        + "."
        + frame.getMethodName()
        + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
  }

  /** Counts the caller's place, and returns its counter, from which the caller may take it back. */
  AtomicInteger addCaller() {
    if (walks.get() >= ENOUGH && any()) {
      return new AtomicInteger();
    }
    walks.incrementAndGet();
    return add(caller());
  }

  AtomicInteger add(String place) {
    String key = counts.size() < KEPT || counts.containsKey(place) ? place : "other places";
    AtomicInteger count = counts.computeIfAbsent(key, unused -> new AtomicInteger());
    count.incrementAndGet();
    return count;
  }

  boolean any() {
    for (AtomicInteger count : counts.values()) {
      if (count.get() > 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns a line for each of the commonest places. */
  List<String> describe(String verb) {
    return counts.entrySet().stream()
        .map(site -> Map.entry(site.getKey(), site.getValue().get()))
        .filter(site -> site.getValue() > 0)
        .sorted(
            Map.Entry.<String, Integer>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(SHOWN)
        .map(site -> verb + " at " + site.getKey() + " (" + site.getValue() + "x)")
        .toList();
  }
}
