package dev.ambit.agent.ambient;

import dev.ambit.agent.ambient.storage.StorageGuard;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.Transformer;
import java.io.PrintStream;
import java.util.HashSet;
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
    try {
      guard.switchOn();
    } catch (LinkageError | RuntimeException different) {
      Transformer.warn(
          "cannot keep all static initialisers in the root scope on this JDK: " + different);
    }
    installer.install(new DefaultsHooks());
    installer.add(new LazyCacheHooks());
  }

  @Override
  public byte[] guardHidden(@Nullable ClassLoader loader, byte[] file) {
    byte[] guarded = new Transformer(guard).transform(loader, null, null, null, file);
    return guarded == null ? file : guarded;
  }

  @Override
  public void installStorage() {
    StorageGuard.switchOn(guard.instrumentation, installer);
  }

  @Override
  public void installIsolation() {
    installer.install(new IsolationHooks());
    installer.add(new IsolationHooks.ConsoleLog());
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
