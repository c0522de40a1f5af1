package dev.ambit.agent.ambient;

import dev.ambit.agent.ambient.storage.StorageGuard;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.Transformer;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Installs the tables that wait for first use. Callers that install take turns. */
public final class AmbientInstaller implements AmbientState.Tables {
  private final Installer installer;
  private final InitialiserGuard guard;
  private final Set<String> hookedStreams = new HashSet<>();

  public AmbientInstaller(Installer installer, InitialiserGuard guard) {
    this.installer = installer;
    this.guard = guard;
  }

  @Override
  public void installDefaults() {
    installer.install(
        unguarded(/* early= */ false), new DefaultsHooks(), new LazyCacheHooks().whenLoaded());
  }

  private List<Class<?>> unguarded(boolean early) {
    try {
      return early ? guard.takeEarly() : guard.switchOn();
    } catch (LinkageError | RuntimeException different) {
      Transformer.warn(
          "cannot keep all static initialisers in the root scope on this JDK: " + different);
      return List.of();
    }
  }

  @Override
  public byte[] guardHidden(@Nullable ClassLoader loader, byte[] file) {
    byte[] guarded = new Transformer(guard).transform(loader, null, null, null, file);
    return guarded == null ? file : guarded;
  }

  @Override
  public void installStorage() {
    installer.retransform(unguarded(/* early= */ true));
    StorageGuard.switchOn(guard.instrumentation, installer);
  }

  @Override
  public void installIsolation() {
    installer.install(
        unguarded(/* early= */ true),
        new IsolationHooks(),
        new IsolationHooks.ConsoleLog().whenLoaded());
  }

  @Override
  public void installInStream(Class<?> streamClass) {
    for (Class<?> type = streamClass;
        type != null && PrintStream.class.isAssignableFrom(type);
        type = type.getSuperclass()) {
      if (hookedStreams.add(type.getName())) {
        installer.add(new StreamHooks(type));
      }
    }
  }
}
