package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies every table and rule: the JDK's when it is asked to, a library's when that loads, and
 * those of the rule files that each class loader can see. Once the program runs, a table that is
 * installed or added must ask for no field.
 */
public final class Installer implements Rewriter {
  private final Instrumentation instrumentation;
  private final Library[] libraries;
  private final List<Form> forms;
  private final RuleFiles ruleFiles;

  /** Replaced whole, under this object's lock. */
  private volatile FeatureIndex installed = new FeatureIndex(new ArrayList<>());

  public Installer(Instrumentation instrumentation, List<Library> libraries, List<Form> forms) {
    this.instrumentation = instrumentation;
    this.libraries = libraries.toArray(new Library[0]);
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
      for (ClassHooks hooks : table.classes()) {
        for (Hook hook : hooks.hooks) {
          // So that no helper is initialised from inside the JDK's locks.
          Class.forName(hook.action().owner.getName(), true, null);
        }
      }
    }
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : early) {
      if (instrumentation.isModifiableClass(type) && transformer.missed(type)) {
        stale.add(type);
      }
    }
    retransform(stale);
    judge(tables);
    rewriteLoaded(ruleFiles.readSystemLoaders());
  }

  /** Hooks all the classes of some of the JDK's tables before it returns. */
  public void install(Table... tables) {
    List<Feature> features = register(tables);
    load(tables);
    rewriteLoaded(features);
    judge(tables);
  }

  /** Hooks those of a table's classes that the program loads. Each feature should have one. */
  public void add(Table table) {
    for (Feature feature : table.features) {
      feature.incidental = true;
    }
    rewriteLoaded(register(table));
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
      for (ClassHooks hooks : table.classes()) {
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
        String fault = feature.judge();
        if (fault != null && feature.need == Feature.Need.REQUIRED) {
          throw new IllegalStateException("its hooks on " + feature.name + " do not fit: " + fault);
        } else if (fault != null) {
          rewriteLoaded(List.of(feature));
        }
      }
      table.installed();
    }
  }

  /** Rewrites the loaded classes that are not yet as some features would have them. */
  private void rewriteLoaded(List<Feature> features) {
    if (features.isEmpty()) {
      return;
    }
    FeatureIndex index = new FeatureIndex(features);
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (isStale(index.of(Transformer.nameOf(type)), type)
          && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    retransform(stale);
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

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    for (Library library : libraries) {
      if (library.has(name) && isStale(library.table(forms).features, type)) {
        return true;
      }
    }
    return isStale(installed.of(name), type);
  }

  @Override
  public void rewrite(ClassFile file) {
    rewrite(file, installed.of(file.name));
    for (Library library : libraries) {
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
