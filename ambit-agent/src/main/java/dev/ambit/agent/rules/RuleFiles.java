package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Transformer;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rule files that each class loader can see, when it defines its first class from a jar
 * or a directory. Those of the system class loader are read at start-up, and hold for every class.
 */
final class RuleFiles {
  private static final String PATH = "META-INF/ambit.rules";

  private final List<Form> forms;

  /** No value refers to its loader. Guarded by itself, which is not held while files are read. */
  private final Map<ClassLoader, FeatureIndex> byLoader = new WeakHashMap<>();

  private volatile FeatureIndex everywhere = new FeatureIndex(new ArrayList<>());

  /** Null until they have been read; written after {@link #everywhere}. */
  private volatile @Nullable Set<String> systemFiles;

  RuleFiles(List<Form> forms) {
    this.forms = forms;
  }

  /** Reads the files of the class path and the module path, and returns their rules. */
  List<Feature> readSystemLoaders() {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    Map<String, URL> files = filesOf(system);
    List<Feature> features = new ArrayList<>();
    for (URL file : files.values()) {
      features.addAll(read(file));
    }
    everywhere = new FeatureIndex(features);
    synchronized (byLoader) {
      byLoader.put(system, everywhere);
    }
    systemFiles = new HashSet<>(files.keySet());
    // An archive with a launcher has its rules at the top, and its classes in a loader to come.
    if (!features.isEmpty() && !hasLauncher(system)) {
      checkClasses(features, system, null);
    }
    return features;
  }

  private static boolean hasLauncher(ClassLoader system) {
    return system.getResource("BOOT-INF") != null || system.getResource("WEB-INF") != null;
  }

  FeatureIndex visibleTo(ClassFile file) {
    Set<String> ofSystem = systemFiles;
    ClassLoader loader = file.loader;
    if (loader == null || ClassFile.isJdks(loader) || ofSystem == null) {
      return everywhere;
    }
    synchronized (byLoader) {
      // Loaders of generated classes come in thousands, and have no files of their own.
      for (ClassLoader it = loader; it != null; it = it.getParent()) {
        FeatureIndex known = byLoader.get(it);
        if (known != null) {
          return known;
        } else if (file.hasLocation()) {
          break;
        }
      }
    }
    FeatureIndex index = file.hasLocation() ? readFor(loader, ofSystem) : everywhere;
    synchronized (byLoader) {
      if (file.hasLocation()) {
        byLoader.put(loader, index);
      }
    }
    return index;
  }

  private FeatureIndex readFor(ClassLoader loader, Set<String> ofSystem) {
    ClassLoader parent = loader.getParent();
    Map<String, URL> files = filesOf(loader);
    Set<String> ofParent = files.isEmpty() || parent == null ? Set.of() : filesOf(parent).keySet();
    List<Feature> more = new ArrayList<>();
    for (Map.Entry<String, URL> file : files.entrySet()) {
      boolean isNew = !ofSystem.contains(file.getKey());
      if (isNew || (parent == ClassLoader.getSystemClassLoader() && hasLauncher(parent))) {
        List<Feature> features = read(file.getValue());
        checkClasses(features, loader, ofParent.contains(file.getKey()) ? null : parent);
        more.addAll(isNew ? features : List.of());
      }
    }
    return more.isEmpty() ? everywhere : everywhere.plus(more);
  }

  private static Map<String, URL> filesOf(ClassLoader loader) {
    Map<String, URL> files = new LinkedHashMap<>();
    try {
      for (Enumeration<URL> all = loader.getResources(PATH); all.hasMoreElements(); ) {
        URL url = all.nextElement();
        files.put(url.toString(), url);
      }
    } catch (IOException | RuntimeException | LinkageError unlisted) {
      // A loader need not offer resources at all, and then it has no rules to lose.
    }
    return files;
  }

  private List<Feature> read(URL file) {
    try {
      return RuleFile.read(file, forms);
    } catch (IOException e) {
      Transformer.warn("cannot read " + file + ": " + e);
      return List.of();
    }
  }

  /** Reports the rules whose class is not there, or belongs to a parent that cannot see them. */
  private static void checkClasses(
      List<Feature> features, ClassLoader loader, @Nullable ClassLoader blindParent) {
    for (Feature feature : features) {
      for (ClassHooks hooks : feature.classes.values()) {
        String path = hooks.name + ".class";
        URL found = loader.getResource(path);
        if (found == null && hooks.isExpectedOf(loader)) {
          feature.fail(
              "there is no class "
                  + hooks.name.replace('/', '.')
                  + ". Write a nested class as Outer$Inner, and begin the line with \"optional\" if"
                  + " the class may be absent");
        } else if (found != null
            && blindParent != null
            && found.toString().equals(String.valueOf(blindParent.getResource(path)))) {
          feature.fail(
              "a parent class loader defines "
                  + hooks.name.replace('/', '.')
                  + ". Put the line in a file that this parent can see");
        }
      }
    }
  }
}
