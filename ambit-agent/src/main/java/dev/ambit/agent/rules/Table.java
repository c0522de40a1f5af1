package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Hook.Point;
import dev.ambit.agent.weave.Hook.Versions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one of Ambit's own rule files, which have more kinds of line than an application's; {@code
 * docs/tables.md} lists them. A bad line is a fault of Ambit's, and fails the build.
 *
 * <p>This runs at start-up and inside class loading, so it uses no lambda and no regular
 * expression.
 */
public final class Table {
  private static final int JDK = Runtime.version().feature();

  private final String path;
  private final String subject;
  private final List<Feature> features = new ArrayList<>();
  private final Map<String, Row> verbs = new HashMap<>();
  private Map<String, String> variables = new HashMap<>();

  // What the lines so far have said, for those that follow.
  private boolean whenLoaded;
  private String packageName = "";
  private @Nullable String marker;
  private Versions versions = Versions.ALL;
  private ClassHooks hooks = new ClassHooks("");

  private Table(String path, String className) {
    this.path = path;
    subject = className.replace('.', '/');
    Helpers.define(path.substring(0, path.lastIndexOf('/') + 1));
    variables.put("class", className);
    read(Row.readAll(path));
  }

  /** Returns a table's features. Each begins in the given class, unless that name is empty. */
  static List<Feature> read(String path, String className) {
    return new Table(path, className).features;
  }

  /** Returns the hooks of a table that names no class. */
  public static ClassHooks hooksIn(String path) {
    return new Table(path, "").hooks;
  }

  private void read(List<Row> rows) {
    for (Row row : rows) {
      try {
        String rest = filledIn(row.rest());
        if (!readBlock(row, rest)) {
          if (!readHeading(row.word(), rest)) {
            readHooks(row.word(), rest);
          }
          read(row.below());
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalStateException(path + " has the bad line " + row.rest() + ": " + e, e);
      }
    }
  }

  private String filledIn(String text) {
    int open = text.lastIndexOf('{');
    if (open < 0) {
      return text;
    }
    int close = text.indexOf('}', open);
    String value = variables.get(text.substring(open + 1, close));
    Rule.require(value != null, "there is no variable of that name");
    return filledIn(text.substring(0, open)) + value + text.substring(close + 1);
  }

  /** Reads a line that governs those below it, or returns false if this is no such line. */
  private boolean readBlock(Row row, String rest) {
    switch (row.word()) {
      case "verb" -> verbs.put(Row.first(rest), row);
      case "for" -> {
        for (String value : list(Row.afterFirst(Row.afterFirst(rest)))) {
          readWith(Row.first(rest), value, row);
        }
      }
      case "jdk" -> {
        String last = Row.afterFirst(rest);
        boolean upTo = last.isEmpty() || JDK <= Integer.parseInt(last);
        readIf(upTo && JDK >= Integer.parseInt(Row.first(rest)), row);
      }
      case "jdk-with" -> readIf(ClassFile.exists(null, className(rest)), row);
      case "jdk-without" -> readIf(!ClassFile.exists(null, className(rest)), row);
      case "in-jar-of" -> readFor(className(rest), Versions.ALL, row);
      case "since" -> readFor(className(rest), new Versions(className(rest), null), row);
      case "formerly" -> readFor(marker, new Versions(null, rest), row);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void readIf(boolean condition, Row block) {
    read(condition ? block.below() : List.of());
  }

  /** Gives each name a word of the values, and the last all that remains. */
  private void readWith(String names, String values, Row block) {
    Map<String, String> outer = variables;
    variables = new HashMap<>(outer);
    String left = values;
    for (String rest = names; !rest.isEmpty(); left = Row.afterFirst(left)) {
      String name = Row.first(rest);
      rest = Row.afterFirst(rest);
      variables.put(name, rest.isEmpty() ? left : Row.first(left));
    }
    read(block.below());
    variables = outer;
  }

  private void readFor(@Nullable String innerMarker, Versions inner, Row block) {
    String outerMarker = marker;
    Versions outer = versions;
    marker = innerMarker;
    versions = inner;
    read(block.below());
    marker = outerMarker;
    versions = outer;
  }

  /** Reads a line about the table or its present feature, or returns false if this is none. */
  private boolean readHeading(String word, String rest) {
    switch (word) {
      case "required" -> begin(Feature.Need.REQUIRED, rest);
      case "shortcut" -> begin(Feature.Need.SHORTCUT, rest);
      case "feature" -> begin(Feature.Need.OPTIONAL, rest);
      case "otherwise" -> feature().consequence = rest;
      case "loads-with" -> feature().packages = Libraries.prefixesIn(rest);
      case "calls-back" -> feature().fences.add(list(rest.replace('.', '/').replace('#', '.')));
      case "when-loaded" -> whenLoaded = true;
      case "package" -> packageName = rest + ".";
      case "use" -> {
        for (Row row : Row.readAll(rest)) {
          if (row.word().equals("verb")) {
            verbs.put(Row.first(row.rest()), row);
          }
        }
      }
      case "optional" -> readHooks(Row.first(rest), Row.afterFirst(rest).replace("#", "#?"));
      case "class" -> Collections.addAll(in(Row.first(rest)).needed, list(Row.afterFirst(rest)));
      case "attach" -> in(rest).withAttachment();
      case "holder" -> in(rest).holder();
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Reads {@code verb [[class]#methods] arguments}. Without methods it joins the chain above. */
  private void readHooks(String word, String line) {
    boolean takesIndex = word.startsWith("callback") || word.equals("queued");
    String rest = takesIndex ? line.substring(0, line.lastIndexOf('(')) : line;
    int index = takesIndex ? Integer.parseInt(line, rest.length() + 1, line.length() - 1, 10) : 0;
    String target = Row.first(rest);
    int hash = target.indexOf('#');
    if (hash >= 0) {
      in(target.substring(0, hash)).method(list(target.substring(hash + 1)));
      rest = Row.afterFirst(rest);
    }
    Row verb = verbs.get(word);
    if (verb != null) {
      readWith(Row.afterFirst(verb.rest()), rest, verb);
    } else if (rest.isEmpty()) {
      hooks.addVerb(word, index);
    } else {
      addWithArgument(word, rest);
    }
  }

  private void addWithArgument(String word, String rest) {
    switch (word) {
      case "shared-from" -> hooks.sharedFrom(rest);
      case "shared-while-null" -> hooks.sharedWhileNull(rest);
      case "run-in" -> hooks.runIn(Action.parse(rest));
      case "exit" -> hooks.onExit(Action.parse(rest));
      case "before", "instead", "after", "write" ->
          hooks.on(point(word), Row.first(rest), Action.parse(Row.afterFirst(rest)));
      default -> hooks.on(point(word), Action.parse(rest));
    }
  }

  private static Point point(String word) {
    return Point.valueOf(word.toUpperCase(Locale.ROOT));
  }

  private void begin(Feature.Need need, String name) {
    features.add(new Feature(need, name, whenLoaded));
    hooks = subject.isEmpty() ? new ClassHooks("") : feature().in(subject);
  }

  private Feature feature() {
    return features.get(features.size() - 1);
  }

  /** Turns to a class, unless the name is empty. */
  private ClassHooks in(String name) {
    hooks = name.isEmpty() ? hooks : feature().in(className(name));
    hooks.marker = hooks.isEmpty() ? marker : hooks.marker;
    hooks.versions = versions;
    return hooks;
  }

  /** A name that begins with a capital or a dot is in the present package. */
  private String className(String name) {
    boolean dot = name.charAt(0) == '.';
    boolean whole = !dot && !Character.isUpperCase(name.charAt(0));
    return (whole ? name : packageName + name.substring(dot ? 1 : 0)).replace('.', '/');
  }

  private static String[] list(String text) {
    return text.isEmpty() ? new String[0] : text.split(",", -1);
  }
}
