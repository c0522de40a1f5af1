package dev.ambit.coroutines.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Writes random Java methods that emit from every kind of place. Each is written twice, once taking
 * an {@code Emitter} and once taking an eager stand-in, as {@code body0}, {@code body1} and so on.
 */
final class RandomBodySource {
  static final String CLASS = "RandomBodies";

  private static final List<String> TYPES = List.of("int", "long", "float", "double", "String");

  /** In characters. A longer body may exceed the JVM's limit for a method. */
  private static final int LONGEST = 5_000;

  private record Variable(String type, String name) {}

  private final Random random;
  private final int number;
  private final boolean spillsNew;
  private final List<Variable> variables = new ArrayList<>();
  private final List<String> loops = new ArrayList<>();
  private boolean mayLeave = true;
  private int names;

  private RandomBodySource(int number, boolean spillsNew) {
    this.spillsNew = spillsNew;
    this.random = new Random(number);
    this.number = number;
  }

  /**
   * Returns a class with as many bodies; each body's number is its seed.
   *
   * @param spillsNew whether to put a try among a constructor's arguments, which ecj miscompiles
   */
  static String of(int bodies, boolean spillsNew) {
    StringBuilder source = new StringBuilder("import dev.ambit.coroutines.Emitter;\n");
    source.append("import dev.ambit.coroutines.usage.RandomBodyRunner.*;\n");
    source.append("import dev.ambit.coroutines.Generator;\n");
    source.append("public class ").append(CLASS).append(" implements Starter {\n");
    StringBuilder cases = new StringBuilder();
    for (int number = 0; number < bodies; number++) {
      cases.append(
          "case %d -> Generator.returning(out -> body%<d(t, 1, out, p));\n".formatted(number));
      String code = new RandomBodySource(number, spillsNew).method();
      for (String out : List.of("Emitter<Object>", "Eager")) {
        source.append(
            "public static long body%d(Trace t, long q, %s out, int p)".formatted(number, out));
        source.append(code).append('\n');
      }
    }
    source.append("public Generator<Object> start(int number, Trace t, int p) {\n");
    source.append("return switch (number) {\n").append(cases).append("default -> null; }; } }\n");
    return source.toString();
  }

  private String method() {
    variables.add(new Variable("long", "q"));
    variables.add(new Variable("int", "p"));
    String block;
    do {
      block = block(3);
    } while (block.length() > LONGEST);
    return "{ int[] cells = new int[4];\n" + block + "return " + expression("long", 1) + "; }";
  }

  private String block(int depth) {
    int outerVariables = variables.size();
    StringBuilder code = new StringBuilder("{\n");
    for (int count = 1 + random.nextInt(depth + 2); count > 0; count--) {
      code.append(statement(depth)).append('\n');
    }
    code.append(
        variables.stream()
            .map(Variable::name)
            .collect(Collectors.joining(",", "t.note(cells[0],", ");}\n")));
    variables.subList(outerVariables, variables.size()).clear();
    return code.toString();
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 16)) {
      case 0, 1 -> declaration();
      case 2 -> assignment();
      case 3 -> "out.emit(" + expression(pick(TYPES), 2) + ");";
      case 4 -> "cells[" + expression("int", 1) + " & 1] += " + expression("int", 1) + ";";
      case 5 -> "out.emitAll(java.util.List.of(" + expression("int", 1) + ", \"z\"));";
      case 6 -> "if (" + condition(1) + ") " + jump();
      case 7 -> "if (" + condition(2) + ")" + block(depth - 1) + "else" + block(depth - 1);
      case 8, 9 -> loop(depth - 1);
      case 10 ->
          "switch (%s & 3) { case 0: %s case 1: %s break; default: %s }"
              .formatted(
                  expression("int", 1), block(depth - 1), block(depth - 1), block(depth - 1));
      case 11 -> "try" + block(depth - 1) + "catch (Thrown " + name() + ")" + block(depth - 1);
      case 12 -> "try" + block(depth - 1) + "finally" + finallyBlock(depth - 1);
      case 13 ->
          "try (Box %s = new Box(t, %s, 1, null))".formatted(name(), expression("int", 1))
              + block(depth - 1);
      case 14 -> switchWithTry();
      default -> "synchronized (t) { t.note(p++); }";
    };
  }

  /** The compiler moves the stack to variables here. javac crashes if a long is on it. */
  private String switchWithTry() {
    String sum =
        "p + switch (p & 1) { case 0 -> %s; default -> { try { yield %s; } catch (Thrown %s) { yield 0; } } }"
            .formatted(expression("int", 0), expression("int", 1), name());
    return "out.emit(" + (spillsNew ? "new Box(t, " + sum + ", 1, null).hashCode()" : sum) + ");";
  }

  private String declaration() {
    String type = pick(TYPES);
    String value = type.equals("String") && random.nextBoolean() ? "null" : expression(type, 2);
    Variable variable = new Variable(type, name());
    variables.add(variable);
    return type + " " + variable.name + " = " + value + ";";
  }

  private String assignment() {
    Variable variable = pick(variables);
    return variable.name + pick(List.of(" = ", " += ")) + expression(variable.type, 2) + ";";
  }

  private String jump() {
    int kind = random.nextInt(4);
    if (!mayLeave) {
      return "p++;";
    }
    if (kind < 2 && !loops.isEmpty()) {
      return (kind == 0 ? "break " : "continue ") + pick(loops) + ";";
    }
    return kind == 3 ? "throw new Thrown();" : "return " + expression("long", 1) + ";";
  }

  private String loop(int depth) {
    String label = name();
    String index = name();
    loops.add(label);
    String body = block(depth);
    loops.remove(label);
    return pick(List.of(
            "%1$s: for (int %2$s = 0; %2$s < 2; %2$s++) %3$s",
            "%1$s: for (Object %2$s : java.util.List.of(1, 2)) %3$s",
            "int %2$s = 2; %1$s: do %3$s while (--%2$s > 0);"))
        .formatted(label, index, body);
  }

  /** Nothing jumps out of one, for that would swallow the signal to close. */
  private String finallyBlock(int depth) {
    boolean couldLeave = mayLeave;
    mayLeave = false;
    String code = block(depth);
    mayLeave = couldLeave;
    return code;
  }

  private String condition(int depth) {
    String simple = "t.odd(" + expression("int", depth) + ")";
    return random.nextInt(3) > 0 ? simple : simple + pick(List.of(" && ", " || ")) + condition(0);
  }

  private String expression(String type, int depth) {
    if (depth == 0) {
      List<Variable> fitting = variables.stream().filter(each -> each.type.equals(type)).toList();
      return fitting.isEmpty() || random.nextBoolean()
          ? convert(type, emit("p"))
          : pick(fitting).name;
    }
    int less = depth - 1;
    return switch (random.nextInt(8)) {
      case 0 -> convert(type, emit(expression(pick(TYPES), less)));
      case 1, 2 -> "(" + expression(type, less) + " + " + expression(type, less) + ")";
      case 3 ->
          "(%s ? %s : %s)"
              .formatted(condition(less), expression(type, less), expression(type, less));
      case 4 -> convert(type, box(less) + ".hashCode()");
      case 5 -> convert(type, call(less));
      case 6 ->
          "(switch (p & 1) { case 0 -> %s; default -> %s; })"
              .formatted(expression(type, less), expression(type, 0));
      default -> expression(type, 0);
    };
  }

  private String box(int depth) {
    String inner = random.nextInt(3) == 0 ? box(0) : expression("String", depth);
    return "new Box(t, %s, %s, %s)"
        .formatted(expression("int", depth), expression("double", depth), inner);
  }

  /** Passes the emitter to an earlier body, but never from a finally block. */
  private String call(int depth) {
    return number == 0 || !mayLeave
        ? "p"
        : "(int) body%d(t, %s, out, %s)"
            .formatted(random.nextInt(number), expression("long", depth), expression("int", depth));
  }

  private static String emit(String element) {
    return "t.number(out.emit(" + element + "))";
  }

  private static String convert(String type, String anInt) {
    return switch (type) {
      case "long" -> "(" + anInt + " * -5000000011L)";
      case "float" -> "(" + anInt + " / 3f)";
      case "double" -> "(" + anInt + " / -7d)";
      case "String" -> "(\"s\" + " + anInt + ")";
      default -> anInt;
    };
  }

  private String name() {
    return "v" + names++;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
