package dev.ambit.agent.boot;

import dev.ambit.agent.ambient.InitialiserGuard;
import dev.ambit.agent.ambient.LateTables;
import dev.ambit.agent.fibers.ClassLoadWatcher;
import dev.ambit.agent.jdk.threads.ThreadSubclassWeaver;
import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.FamilyWeaver;
import dev.ambit.agent.weave.GeneratorWeaver;
import dev.ambit.agent.weave.JdkWeaver;
import dev.ambit.agent.weave.LateWeaver;
import dev.ambit.agent.weave.LibraryWeaver;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;

/** Puts the hooks in place, and checks that each one took. */
final class Installer {
  private Installer() {}

  /**
   * Installs the agent.
   *
   * @throws IllegalStateException if a hook does not fit this JDK
   */
  static void install(Instrumentation instrumentation)
      throws ClassNotFoundException, UnmodifiableClassException {
    JdkWeaver jdk = new JdkWeaver(Tables.jdk());
    ThreadSubclassWeaver threads = new ThreadSubclassWeaver(instrumentation);
    InitialiserGuard guard = new InitialiserGuard(instrumentation);
    for (ClassHooks hooks : jdk.classes()) {
      guard.addTo(hooks);
    }
    LateWeaver late = new LateWeaver(instrumentation);
    Rewriter[] rewriters = {
      new EngineLinker(),
      new GeneratorWeaver(),
      new ClassLoadWatcher(),
      jdk,
      late,
      new LibraryWeaver(Tables.libraries()),
      new FamilyWeaver(Tables.subscribers()),
      threads,
      guard,
    };
    Transformer transformer = new Transformer(rewriters);
    AgentHost.connect(guard, threads, new LateTables(late));

    // Whatever the transformer needs must be loaded first: it is not called for classes that it
    // loads.
    jdk.warmUp();
    instrumentation.addTransformer(transformer, true);
    Class<?>[] early = instrumentation.getAllLoadedClasses();
    guard.loadedBeforeAgent(early);

    // Classes that load now can gain fields, so they go before anything can run a hook.
    for (ClassHooks hooks : jdk.classes()) {
      load(hooks.name());
    }
    jdk.initialiseActions();
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : early) {
      if (transformer.missed(type) && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    instrumentation.retransformClasses(stale.toArray(new Class<?>[0]));
    jdk.checkAllTook();
  }

  private static void load(String name) {
    try {
      Class.forName(name.replace('/', '.'), false, null);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(JdkWeaver.misfit("there is no class " + name), e);
    }
  }
}
