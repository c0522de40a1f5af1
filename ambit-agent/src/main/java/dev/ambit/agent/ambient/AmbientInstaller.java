package dev.ambit.agent.ambient;

import dev.ambit.agent.ambient.AmbientState.Part;
import dev.ambit.agent.ambient.storage.StorageGuard;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.Transformer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Installs the tables that wait for first use. Callers that install take turns. */
public record AmbientInstaller(Installer installer, InitialiserGuard guard, Locale atStart)
    implements AmbientState.Tables {

  @Override
  public void install(Part part) {
    if (part == Part.DEFAULTS) {
      installer.install(unguarded(part), "ambient/defaults.rules", "ambient/lazy-caches.rules");
      Locales.adoptRoots(atStart);
      Zones.adoptRoots();
    } else if (part == Part.STORAGE) {
      installer.retransform(unguarded(part));
      StorageGuard.switchOn(installer);
    } else {
      AmbientState.require(Part.DEFAULTS);
      Isolation.warmUp();
      installer.install(unguarded(part), "ambient/isolation.rules");
      KeptStreams.takeOver();
    }
  }

  private List<Class<?>> unguarded(Part part) {
    try {
      return part == Part.DEFAULTS ? guard.switchOn() : guard.takeEarly();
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
}
