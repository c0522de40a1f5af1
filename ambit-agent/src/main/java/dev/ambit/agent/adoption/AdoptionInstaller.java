package dev.ambit.agent.adoption;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Feature;
import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Transformer;
import org.jspecify.annotations.Nullable;

/** Installs the hooks that adoption needs, when it first does. */
public final class AdoptionInstaller implements Adoptions.Tables {
  private final Installer installer;

  // Guarded by this.
  private @Nullable Feature threadLocals;
  private boolean threadsHooked;

  private static final class ThreadLocalHooks extends Table {
    final Feature feature = optional("java.lang.ThreadLocal").otherwise("carry rules do nothing");

    ThreadLocalHooks() {
      Operand hash = field(Adoptions.HASH);
      in("java/lang/ThreadLocal")
          .method("get()")
          .divert(
              call(Diversions.class, "divertsGet", THIS, hash),
              call(Diversions.class, "get", THIS, hash))
          .method("set(Ljava/lang/Object;)")
          .divert(
              call(Diversions.class, "divertsSet", THIS, hash),
              call(Diversions.class, "set", THIS, hash, argument(0)))
          .method("remove()")
          .divert(
              call(Diversions.class, "divertsRemove", THIS, hash),
              call(Diversions.class, "remove", THIS, hash));
    }
  }

  private static final class ChildValueHooks extends Table {
    ChildValueHooks() {
      optional("java.lang.Thread").otherwise("an adopted thread local's childValue is not called");
      in("java/lang/Thread").method("<init>").onReturn(call(Adoptions.class, "constructed", THIS));
    }
  }

  public AdoptionInstaller(Installer installer) {
    this.installer = installer;
  }

  @Override
  public synchronized boolean hookThreadLocals() {
    if (threadLocals == null) {
      ThreadLocalHooks hooks = new ThreadLocalHooks();
      installer.install(hooks);
      threadLocals = hooks.feature;
    }
    return threadLocals.fits();
  }

  @Override
  public synchronized void hookThreads() {
    if (!threadsHooked) {
      threadsHooked = true;
      installer.install(new ChildValueHooks());
    }
  }

  @Override
  public void warn(String message) {
    Transformer.warn(message);
  }
}
