package dev.ambit.agent.rules;

import dev.ambit.engine.support.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * One line of a rule file: {@code [optional] word class#member[(argument)] [# comment]}. It is read
 * by hand, because a regular expression would link lambdas from inside class loading.
 *
 * @param className with slashes; it ends in {@code *} if it stands for a package and those below it
 * @param parenthesised what is between the parentheses, if anything
 */
public record Rule(
    boolean optional, String word, String className, String member, String parenthesised) {
  private static final String OPTIONAL = "optional";

  /** Reads a line that is neither blank nor a comment. */
  static Rule parse(String line) {
    String[] parts = line.split("#", 3);
    List<String> words = new ArrayList<>(Arrays.asList(parts[0].split(" ", 0)));
    words.removeAll(List.of(""));
    boolean optional = words.get(0).equalsIgnoreCase(OPTIONAL);
    require(
        parts.length > 1 && words.size() == (optional ? 3 : 2),
        "a rule is a word and then class#method, as in: shared com.acme.Bus#drain");
    String type = words.get(words.size() - 1);
    String[] pieces = type.split("\\.", -1);
    for (int i = 0; i < pieces.length; i++) {
      boolean wildcard = i > 0 && i == pieces.length - 1 && pieces[i].equals("*");
      require(wildcard || isName(pieces[i]), Log.quote(type) + " is not the name of a class");
    }
    require(
        !type.equals("java.*") && !type.equals("java.lang.*"),
        "Ambit itself runs on java.lang, so no rule may cover all of it");
    String member = parts[1].strip();
    String inside = "";
    int open = member.indexOf('(');
    if (open >= 0 && member.endsWith(")")) {
      inside = member.substring(open + 1, member.length() - 1).strip();
      member = member.substring(0, open).strip();
    }
    require(
        isName(member.replace('-', '_')) || member.equals("<init>") || member.equals("*"),
        Log.quote(member) + " is not the name of a method");
    String word = words.get(words.size() - 2).toLowerCase(Locale.ROOT);
    return new Rule(optional, word, type.replace('.', '/'), member, inside);
  }

  private static boolean isName(String text) {
    boolean valid = !text.isEmpty() && Character.isJavaIdentifierStart(text.charAt(0));
    for (int i = 1; valid && i < text.length(); i++) {
      valid = Character.isJavaIdentifierPart(text.charAt(i)) && text.charAt(i) >= ' ';
    }
    return valid;
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  /** Returns whether what the rule names has to exist. */
  boolean mustFit() {
    return !optional && !className.endsWith("*");
  }

  /** Returns the member as {@link ClassHooks} takes a method. */
  public String method() {
    return mustFit() ? member : "?" + member;
  }

  /** As {@link #method}, for a form that takes no argument. */
  public String methodAlone() {
    require(parenthesised.isEmpty(), word + " takes no argument. Write " + member + " alone");
    return method();
  }

  /** Returns the position of the argument, for a form that needs one. */
  public int argument() {
    try {
      int index = Integer.parseInt(parenthesised);
      if (index >= 0) {
        return index;
      }
    } catch (NumberFormatException reportedBelow) {
      // The message is the same.
    }
    throw new IllegalArgumentException(
        word + " needs the position of an argument, counting from 0, as in " + member + "(0)");
  }
}
