package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Transformer;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names a table that is loaded, and its helpers defined, only when its library is. */
public final class Library {
  private static final String AGENT = "dev/ambit/agent/";

  private final String name;
  private final String source;
  final String[] packages;

  /** Made on first need, and written under this object's lock. */
  private volatile @Nullable Table table;

  /**
   * Lists a library.
   *
   * @param name what a warning calls it
   * @param source the table's class or rule file, as a path from the agent's own folder
   * @param packages how the names of the hooked classes begin; see {@link Feature#inPackages}
   */
  public Library(String name, String source, String... packages) {
    this.name = name;
    this.source = source;
    this.packages = packages.clone();
  }

  boolean has(String className) {
    return Transformer.startsWithAny(className, packages);
  }

  Table table(List<Form> forms) {
    Table known = table;
    if (known != null) {
      return known;
    }
    Table made = load(forms);
    Feature first = made.features.get(0);
    first.name = name;
    first.inPackages(packages);
    synchronized (this) {
      known = table;
      table = known == null ? made : known;
      return known == null ? made : known;
    }
  }

  private Table load(List<Form> forms) {
    ClassLoader loader = Library.class.getClassLoader();
    try {
      if (source.endsWith(".rules")) {
        return RuleFile.ofLibrary(
            Objects.requireNonNull(loader.getResource(AGENT + source)), forms);
      }
      Helpers.define(source.substring(0, source.lastIndexOf('/') + 1));
      return Class.forName((AGENT + source).replace('/', '.'), true, loader)
          .asSubclass(Table.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalStateException("Cannot load the table " + source, e);
    }
  }
}
