package dev.ambit.agent.rules;

import java.util.ArrayList;
import java.util.List;

/**
 * The hooks of one area of the JDK, or of one library, which a subclass declares in its
 * constructor. They come in {@linkplain Feature features}, each begun by a call that says what a
 * misfit means. A library's table need make no such call: its entry in the list stands for one.
 */
public abstract class Table {
  /** The running JDK's feature version. */
  protected static final int JDK = Runtime.version().feature();

  final List<Feature> features = new ArrayList<>();

  protected Table() {}

  /** Begins a feature without which the JVM must not run. */
  protected final void required(String name) {
    begin(new Feature(Feature.Need.REQUIRED, name));
  }

  /** Begins a feature without which there is a slower way, and nothing is printed. */
  protected final Feature shortcut(String name) {
    return begin(new Feature(Feature.Need.SHORTCUT, name));
  }

  /** Begins a feature that goes off with one warning. */
  protected final Feature optional(String name) {
    return begin(new Feature(Feature.Need.OPTIONAL, name));
  }

  final Feature begin(Feature feature) {
    features.add(feature);
    return feature;
  }

  /** Returns the feature that was begun last. */
  protected final Feature feature() {
    return features.isEmpty() ? optional("") : features.get(features.size() - 1);
  }

  /** Returns the hooks of a class, named with slashes. */
  protected final ClassHooks in(String className) {
    return feature().in(className);
  }

  /**
   * As {@link #in}, for a class of a jar that a program may lack.
   *
   * @param marker a class of the same jar's public API, which no version will rename
   */
  protected final ClassHooks inJarOf(String marker, String className) {
    ClassHooks hooks = in(className);
    hooks.marker = marker;
    return hooks;
  }

  /** Has only those of its classes hooked that the program loads. Each feature should have one. */
  public final Table whenLoaded() {
    for (Feature feature : features) {
      feature.incidental = true;
    }
    return this;
  }

  /** Returns the hooks of the classes that installing it loads. */
  public final List<ClassHooks> loadedClasses() {
    return features.isEmpty() || features.get(0).incidental ? List.of() : classes();
  }

  /** Called after {@link Installer#install}, when it is known which features fit. */
  protected void installed() {}

  /** Returns the hooks of every class, feature by feature. */
  public final List<ClassHooks> classes() {
    List<ClassHooks> all = new ArrayList<>();
    for (Feature feature : features) {
      all.addAll(feature.classes.values());
    }
    return all;
  }
}
