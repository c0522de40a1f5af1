package dev.ambit.agent.rules;

import dev.ambit.engine.support.Log;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads an application's rule file. Each line is a feature, so a bad one leaves the rest. */
final class RuleFile {
  private static final char BYTE_ORDER_MARK = 0xfeff;
  private static final char NO_BREAK_SPACE = 0xa0;

  private RuleFile() {}

  static List<Feature> read(URL url, List<Form> forms) throws IOException {
    List<Feature> features = new ArrayList<>();
    for (Map.Entry<Integer, String> line : rulesIn(url).entrySet()) {
      Feature feature =
          new Feature(Feature.Need.RULE, "line " + line.getKey() + " of " + url, false);
      try {
        add(Rule.parse(line.getValue()), forms, feature);
        features.add(feature);
      } catch (IllegalArgumentException e) {
        feature.fail(String.valueOf(e.getMessage()));
      }
    }
    return features;
  }

  /** Returns the lines that are neither blank nor comments, by their numbers. */
  private static Map<Integer, String> rulesIn(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    // Otherwise the JDK keeps the jar open for good.
    connection.setUseCaches(false);
    String text;
    try (InputStream in = connection.getInputStream()) {
      text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    // Files that were joined for an uber-jar may have a mark at the start of any line.
    text = text.replace(BYTE_ORDER_MARK, ' ').replace(NO_BREAK_SPACE, ' ').replace('\t', ' ');
    String[] lines = text.replace("\r\n", "\n").replace('\r', '\n').split("\n", -1);
    Map<Integer, String> rules = new LinkedHashMap<>();
    for (int i = 0; i < lines.length; i++) {
      String line = lines[i].strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        rules.put(i + 1, line);
      }
    }
    return rules;
  }

  private static void add(Rule rule, List<Form> forms, Feature feature) {
    List<String> words = new ArrayList<>();
    for (Form form : forms) {
      if (form.word().equals(rule.word())) {
        form.add(rule, feature.in(rule.className()));
        return;
      }
      words.add(form.word());
    }
    throw new IllegalArgumentException(
        Log.quote(rule.word()) + " is not a kind of rule. Use one of " + String.join(", ", words));
  }
}
