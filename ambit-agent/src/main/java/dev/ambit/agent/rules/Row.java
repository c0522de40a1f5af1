package dev.ambit.agent.rules;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One line of a table: its first word, the rest, and the lines that are indented below it. */
record Row(int indent, String word, String rest, List<Row> below) {

  /** Reads a file of the agent's, by its path from the agent's own folder. */
  static List<Row> readAll(String path) {
    ClassLoader loader = Row.class.getClassLoader();
    try (InputStream in = loader.getResourceAsStream("dev/ambit/agent/" + path)) {
      byte[] bytes = Objects.requireNonNull(in, path).readNBytes(in.available());
      return parse(new String(bytes, StandardCharsets.UTF_8).split("\n", -1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Row> parse(String[] lines) {
    List<Row> top = new ArrayList<>();
    for (int at = 0; at < lines.length; at++) {
      String text = lines[at].trim();
      if (!text.isEmpty() && text.charAt(0) != '#') {
        int indent = lines[at].indexOf(text.charAt(0));
        while (text.endsWith(",")) {
          text += lines[++at].trim();
        }
        List<Row> siblings = top;
        while (!siblings.isEmpty() && siblings.get(siblings.size() - 1).indent < indent) {
          siblings = siblings.get(siblings.size() - 1).below;
        }
        siblings.add(new Row(indent, first(text), afterFirst(text), new ArrayList<>()));
      }
    }
    return top;
  }

  static String first(String words) {
    int space = words.indexOf(' ');
    return space < 0 ? words : words.substring(0, space);
  }

  static String afterFirst(String words) {
    return words.substring(first(words).length()).trim();
  }
}
