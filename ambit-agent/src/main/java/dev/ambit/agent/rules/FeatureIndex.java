package dev.ambit.agent.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the features that may concern a class. It is never changed. */
final class FeatureIndex {
  private final List<Feature> all;
  private final List<Feature> withPatterns = new ArrayList<>();

  /** Each list begins with the features that have patterns. */
  private final Map<String, List<Feature>> byClass = new HashMap<>();

  FeatureIndex(List<Feature> features) {
    all = features;
    for (Feature feature : features) {
      if (!feature.patterns.isEmpty()) {
        withPatterns.add(feature);
      }
    }
    for (Feature feature : features) {
      for (String name : feature.classes.keySet()) {
        if (feature.patterns.isEmpty()) {
          List<Feature> found = new ArrayList<>(of(name));
          found.add(feature);
          byClass.put(name, found);
        }
      }
    }
  }

  List<Feature> of(String className) {
    return byClass.getOrDefault(className, withPatterns);
  }

  FeatureIndex plus(List<Feature> more) {
    List<Feature> both = new ArrayList<>(all);
    both.addAll(more);
    return new FeatureIndex(both);
  }
}
