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
import java.util.Set;

/**
 * Applies every table and rule: the JDK's when it is asked to, a library's when that loads, and
 * those of the rule files that each class loader can see. Once the program runs, a table that is
 * installed or added must ask for no field.
 */
public final class Installer implements Rewriter {
  /** No library's prefix is shorter. */
  private static final int KEY_LENGTH = 8;

  private final Instrumentation instrumentation;

  /** By how the names of their classes begin. */
  private final Map<String, List<Library>> libraries = new HashMap<>();

  private final List<Form> forms;
  private final RuleFiles ruleFiles;

  /** Replaced whole, under this object's lock. */
  private volatile FeatureIndex installed = new FeatureIndex(new ArrayList<>());

  public Installer(Instrumentation instrumentation, List<Library> libraries, List<Form> forms) {
    this.instrumentation = instrumentation;
    for (Library library : libraries) {
      for (String prefix : library.packages) {
        List<Library> found = new ArrayList<>(librariesNear(prefix));
        if (!found.contains(library)) {
          found.add(library);
        }
        this.libraries.put(prefix.substring(0, KEY_LENGTH), found);
      }
    }
    this.forms = forms;
    this.ruleFiles = new RuleFiles(forms);
  }

  /**
   * Starts a transformer that has this among its rewriters, installs the first tables, and catches
   * up with the classes that were loaded before it.
   *
   * @throws IllegalStateException if a required feature does not fit
   */
  public void start(Transformer transformer, Table... tables) throws ClassNotFoundException {
    register(tables);
    // Whatever the transformer needs must be loaded first: it is not called for classes that it
    // loads. So a small class is sent through, and the result discarded.
    ClassFile sample = Helpers.fileOf(Tokens.class);
    transformer.transform(null, "", null, null, sample.bytes());
    new ClassHooks("").withAttachment().shared("run").weaverOf(sample).weave();
    instrumentation.addTransformer(transformer, true);
    Class<?>[] early = instrumentation.getAllLoadedClasses();
    // Classes that load now can gain fields, so they go before anything can run a hook.
    load(tables);
    for (Table table : tables) {
      for (ClassHooks hooks : table.loadedClasses()) {
        for (Hook hook : hooks.hooks) {
          // So that no helper is initialised from inside the JDK's locks.
          Class.forName(hook.action().owner.getName(), true, null);
        }
      }
    }
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : early) {
      if (!type.isArray() && transformer.missed(type) && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    retransform(stale);
    judge(tables);
    retransform(staleFor(ruleFiles.readSystemLoaders()));
  }

  /** Hooks the classes of some tables before it returns. */
  public void install(Table... tables) {
    install(List.of(), tables);
  }

  /** Also sends other classes through again, in the same batch, since each pauses the JVM. */
  public void install(List<Class<?>> others, Table... tables) {
    List<Feature> features = register(tables);
    load(tables);
    Set<Class<?>> stale = new LinkedHashSet<>(others);
    stale.addAll(staleFor(features));
    retransform(new ArrayList<>(stale));
    judge(tables);
  }

  /** Installs a table {@linkplain Table#whenLoaded for the classes that the program loads}. */
  public void add(Table table) {
    install(table.whenLoaded());
  }

  private synchronized List<Feature> register(Table... tables) {
    List<Feature> features = new ArrayList<>();
    for (Table table : tables) {
      features.addAll(table.features);
    }
    installed = installed.plus(features);
    return features;
  }

  private static void load(Table... tables) {
    for (Table table : tables) {
      for (ClassHooks hooks : table.loadedClasses()) {
        try {
          Class.forName(hooks.name().replace('/', '.'), false, null);
        } catch (ClassNotFoundException absent) {
          // The feature does not fit, which its judging will report.
        }
      }
    }
  }

  private void judge(Table... tables) {
    for (Table table : tables) {
      for (Feature feature : table.features) {
        String fault = feature.incidental ? null : feature.judge();
        if (fault != null && feature.need == Feature.Need.REQUIRED) {
          throw new IllegalStateException("its hooks on " + feature.name + " do not fit: " + fault);
        } else if (fault != null) {
          retransform(staleFor(List.of(feature)));
        }
      }
      table.installed();
    }
  }

  /** Returns the loaded classes that are not yet as some features would have them. */
  private List<Class<?>> staleFor(List<Feature> features) {
    if (features.isEmpty()) {
      return List.of();
    }
    FeatureIndex index = new FeatureIndex(features);
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isStale(index.of(Transformer.nameOf(type)), type)
          && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    return stale;
  }

  private static boolean isStale(List<Feature> features, Class<?> type) {
    for (Feature feature : features) {
      String name = Transformer.nameOf(type);
      if (feature.changes(type.getClassLoader(), name)
          && !(type.getClassLoader() == null && feature.fits() && feature.isWoven(name))) {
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
        for (Feature feature : installed.of(name)) {
          if (feature.classes.containsKey(name)) {
            feature.fail("the JVM refused the changes to " + classes.get(0).getName() + ": " + e);
          }
        }
      }
    }
  }

  private List<Library> librariesNear(String className) {
    return libraries.getOrDefault(
        className.substring(0, Math.min(KEY_LENGTH, className.length())), List.of());
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    for (Library library : librariesNear(name)) {
      if (library.has(name) && isStale(library.table(forms).features, type)) {
        return true;
      }
    }
    return isStale(installed.of(name), type);
  }

  @Override
  public void rewrite(ClassFile file) {
    rewrite(file, installed.of(file.name));
    for (Library library : librariesNear(file.name)) {
      if (library.has(file.name)) {
        rewrite(file, library.table(forms).features);
      }
    }
    rewrite(file, ruleFiles.visibleTo(file).of(file.name));
  }

  private static void rewrite(ClassFile file, List<Feature> features) {
    for (int i = 0; i < features.size(); i++) {
      features.get(i).rewrite(file);
    }
  }
}
