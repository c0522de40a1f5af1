package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Applies every table and rule: the JDK's when it is asked to, a library's when that loads, and
 * those of the rule files that each class loader can see. A table that is installed once the
 * program runs must ask for no field.
 */
public final class Installer extends Agent implements Rewriter {
  public final Instrumentation instrumentation;

  private final Libraries libraries = new Libraries();
  private final RuleFiles ruleFiles;
  private final List<Feature> first;

  /** What helpers have asked for. Each list is filled once, under its own lock. */
  private final Map<String, List<Feature>> asked = new ConcurrentHashMap<>();

  /** Replaced whole, under this object's lock. */
  private volatile FeatureIndex installed = new FeatureIndex(List.of());

  /** Takes the kinds of line that an application's rule file may have, and the first tables. */
  public Installer(Instrumentation instrumentation, List<Form> forms, String... tables) {
    this.instrumentation = instrumentation;
    ruleFiles = new RuleFiles(forms);
    first = register("", tables);
  }

  /** Returns the hooks of the classes that {@link #start} loads, by their names. */
  public Map<String, ClassHooks> firstClasses() {
    Map<String, ClassHooks> classes = new HashMap<>();
    for (ClassHooks hooks : loadedBy(first)) {
      classes.putIfAbsent(hooks.name, hooks);
    }
    return classes;
  }

  /**
   * Starts a transformer that has this among its rewriters, and catches up with the classes that
   * were loaded before it.
   *
   * @throws IllegalStateException if a required feature does not fit
   */
  public void start(Transformer transformer) {
    // Whatever the transformer needs must be loaded first: it is not called for classes that it
    // loads. So a small class is sent through, and the result discarded.
    ClassFile sample = Helpers.fileOf(Tokens.class);
    transformer.transform(null, "", null, null, sample.bytes());
    new ClassHooks("").withAttachment().method("run").shared().weaverOf(sample).weave();
    connect(this);
    instrumentation.addTransformer(transformer, true);
    Class<?>[] early = instrumentation.getAllLoadedClasses();
    load(first);
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : early) {
      if (!type.isArray() && transformer.missed(type) && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    retransform(stale);
    judge(first);
    retransform(staleFor(ruleFiles.readSystemLoaders()));
  }

  /** Hooks the classes of some tables. Others go through again too, since each batch is a pause. */
  public void install(List<Class<?>> others, String... tables) {
    apply(others, register("", tables));
  }

  @Override
  public boolean install(String table, Class<?> forClass) {
    String key = table + forClass.getName();
    asked.putIfAbsent(key, new ArrayList<>(0));
    List<Feature> features = Objects.requireNonNull(asked.get(key));
    Object saved = Unheard.enterRoot();
    try {
      synchronized (features) {
        if (features.isEmpty()) {
          features.addAll(register(forClass.getName(), table));
          apply(List.of(), features);
        }
        return !features.get(0).withdrawn;
      }
    } finally {
      Unheard.exit(saved);
    }
  }

  private void apply(List<Class<?>> others, List<Feature> features) {
    load(features);
    Set<Class<?>> stale = new LinkedHashSet<>(others);
    stale.addAll(staleFor(features));
    retransform(new ArrayList<>(stale));
    judge(features);
  }

  private List<Feature> register(String className, String... tables) {
    List<Feature> features = new ArrayList<>();
    for (String table : tables) {
      features.addAll(Table.read(table, className));
    }
    synchronized (this) {
      installed = installed.plus(features);
    }
    return features;
  }

  private static List<ClassHooks> loadedBy(List<Feature> features) {
    List<ClassHooks> classes = new ArrayList<>();
    for (Feature feature : features) {
      classes.addAll(feature.incidental ? List.of() : feature.classes.values());
    }
    return classes;
  }

  private static void load(List<Feature> features) {
    // Classes that load now can gain fields, so they go before the helpers that look for those.
    Set<String> helpers = new LinkedHashSet<>();
    for (ClassHooks hooks : loadedBy(features)) {
      load(hooks.name, /* initialise= */ false);
      for (Hook hook : hooks.hooks) {
        helpers.add(hook.action().owner());
      }
    }
    for (String helper : helpers) {
      // So that no helper is initialised from inside the JDK's locks.
      load(helper, /* initialise= */ true);
    }
  }

  private static void load(String className, boolean initialise) {
    try {
      Class.forName(className.replace('/', '.'), initialise, null);
    } catch (ClassNotFoundException absent) {
      // The feature does not fit, which its judging will report.
    }
  }

  private void judge(List<Feature> features) {
    for (Feature feature : features) {
      String fault = feature.incidental ? null : feature.judge();
      if (fault != null && feature.need == Feature.Need.REQUIRED) {
        throw new IllegalStateException("its hooks on " + feature.name + " do not fit: " + fault);
      } else if (fault != null) {
        retransform(staleFor(List.of(feature)));
      }
    }
  }

  /** Returns the loaded classes that are not yet as some features would have them. */
  private List<Class<?>> staleFor(List<Feature> features) {
    List<Class<?>> stale = new ArrayList<>();
    if (!features.isEmpty()) {
      FeatureIndex index = new FeatureIndex(features);
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        String name = Transformer.nameOf(type);
        if (isStale(index.of(name), type, name) && instrumentation.isModifiableClass(type)) {
          stale.add(type);
        }
      }
    }
    return stale;
  }

  private static boolean isStale(List<Feature> features, Class<?> type, String name) {
    for (int i = 0; i < features.size(); i++) {
      if (features.get(i).isStale(type.getClassLoader(), name)) {
        return true;
      }
    }
    return false;
  }

  /** Sends classes through again. One that the JVM refuses would fail the whole batch. */
  public void retransform(List<Class<?>> classes) {
    try {
      if (!classes.isEmpty()) {
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
      }
    } catch (UnmodifiableClassException | LinkageError | InternalError | RuntimeException e) {
      if (classes.size() > 1) {
        retransform(classes.subList(0, classes.size() / 2));
        retransform(classes.subList(classes.size() / 2, classes.size()));
      } else {
        String name = Transformer.nameOf(classes.get(0));
        for (Feature feature : featuresOf(name)) {
          if (feature.classes.containsKey(name)) {
            feature.fail("the JVM refused the changes to " + classes.get(0).getName() + ": " + e);
          }
        }
      }
    }
  }

  private List<Feature> featuresOf(String className) {
    List<Feature> ofLibraries = libraries.of(className);
    if (ofLibraries.isEmpty()) {
      return installed.of(className);
    }
    List<Feature> both = new ArrayList<>(installed.of(className));
    both.addAll(ofLibraries);
    return both;
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return isStale(featuresOf(name), type, name);
  }

  @Override
  public void rewrite(ClassFile file) {
    ThreadCell.noteTransformerCall();
    rewrite(file, featuresOf(file.name));
    rewrite(file, ruleFiles.visibleTo(file).of(file.name));
  }

  private static void rewrite(ClassFile file, List<Feature> features) {
    for (int i = 0; i < features.size(); i++) {
      features.get(i).rewrite(file);
    }
  }

  @Override
  public boolean hasShortcut(Class<?> type, String name) {
    for (Feature feature : featuresOf(Transformer.nameOf(type))) {
      if (feature.need == Feature.Need.SHORTCUT && feature.name.equals(name)) {
        return feature.isIn(Transformer.nameOf(type));
      }
    }
    return false;
  }

  @Override
  public @Nullable Class<?> wrapperOf(Class<?> callback, Class<?> declared) {
    return CallbackClasses.make(callback, declared);
  }

  @Override
  public void warn(String message) {
    Transformer.warn(message);
  }
}
