package dev.ambit.agent.boot;

import dev.ambit.agent.adoption.Carry;
import dev.ambit.agent.ambient.AmbientInstaller;
import dev.ambit.agent.ambient.AmbientState;
import dev.ambit.agent.ambient.InitialiserGuard;
import dev.ambit.agent.audit.Audit;
import dev.ambit.agent.generators.GeneratorWeaver;
import dev.ambit.agent.libraries.reactive.SubscriberWeaver;
import dev.ambit.agent.libraries.spring.SecurityContextWeaver;
import dev.ambit.agent.rules.Form;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.rules.Verb;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Transformer;
import dev.ambit.agent.workers.WorkerWeaver;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Puts the features together. */
public final class Startup {
  private Startup() {}

  /**
   * The way in from {@code Premain}, once for each mention of the agent on the command line.
   *
   * @param findings the audit's file, if this mention asks for one
   */
  public static void run(@Nullable File findings, Instrumentation instrumentation)
      throws Exception {
    Helpers.define("");
    Features.start(findings, instrumentation);
  }

  /** Cannot be linked until the helpers exist. */
  private static final class Features {
    private static @Nullable Installer installed;

    static void start(@Nullable File findings, Instrumentation instrumentation) throws Exception {
      if (installed == null) {
        installed = install(instrumentation);
      }
      if (findings != null) {
        Audit.start(findings.toPath(), installed);
      }
    }

    private static Installer install(Instrumentation instrumentation) throws Exception {
      List<Form> forms = new ArrayList<>(List.of(Verb.values()));
      forms.add(new Carry());
      Installer installer =
          new Installer(
              instrumentation,
              forms,
              "jdk/threads/threads.rules",
              "fibers/fibers.rules",
              "jdk/pools/pools.rules",
              "workers/queues.rules",
              "jdk/pools/timers.rules",
              "jdk/pools/fork-join.rules",
              "jdk/futures/futures.rules",
              "boot/reflection.rules");
      InitialiserGuard guard = new InitialiserGuard(installer);
      Transformer transformer =
          new Transformer(
              new EngineLinker(),
              new GeneratorWeaver(),
              installer,
              new SubscriberWeaver(),
              new SecurityContextWeaver(),
              new WorkerWeaver(),
              guard);
      installer.start(transformer);
      if (!Probe.isTested(Runtime.version().feature())) {
        Probe.check();
      }
      guard.started();
      AmbientState.connect(new AmbientInstaller(installer, guard, Locale.getDefault()));
      return installer;
    }
  }
}
