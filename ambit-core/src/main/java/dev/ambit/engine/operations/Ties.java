package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Chain;
import dev.ambit.engine.support.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that is registered with an operation. Many have nothing, so this is made on first need. */
final class Ties {
  /** Shared by the operations that ended without any. Nothing can be added to it. */
  static final Ties ENDED = ended();

  final OpenCoroutines coroutines = new OpenCoroutines();
  final Services services = new Services();
  final Chain<Runnable> cancelActions = new Chain<>();

  /** The holders that have a name: threads, and descriptions of other work. */
  final Chain<Object> namedHolders = new Chain<>();

  /** Null until somebody asks for the end, or it comes. Guarded by this. */
  private @Nullable Announcement announcement;

  private record Announcement(
      CompletableFuture<@Nullable Void> source, CompletionStage<@Nullable Void> shared) {
    static final Announcement PAST =
        new Announcement(
            CompletableFuture.completedFuture(null), CompletableFuture.completedStage(null));
  }

  private static Ties ended() {
    Ties none = new Ties();
    none.coroutines.discardAll();
    none.services.discardAll();
    none.namedHolders.discardAll();
    none.announceEnd();
    return none;
  }

  /** See {@link OperationState#whenEnded}. */
  synchronized CompletionStage<@Nullable Void> whenEnded(
      UnaryOperator<CompletionStage<@Nullable Void>> share) {
    if (announcement == null) {
      CompletableFuture<@Nullable Void> source = new CompletableFuture<>();
      announcement = new Announcement(source, share.apply(source));
    }
    return announcement.shared;
  }

  /** Closes the coroutines and then the services, each newest first. */
  void closeAll(OperationState operation) {
    coroutines.closeAll(operation);
    services.closeAll(operation);
  }

  /** Lets go of the cancel actions, which can no longer run, and tells those who wait. */
  void announceEnd() {
    cancelActions.discardAll();
    Announcement awaited;
    synchronized (this) {
      awaited = announcement;
      announcement = Announcement.PAST;
    }
    if (awaited != null) {
      awaited.source.complete(null);
    }
  }

  /** Closes a resource inside a scope, and logs its failure. */
  static void close(OperationState operation, AutoCloseable resource, ScopeState owner) {
    // An interrupt meant for the work would make the resource fail to close.
    boolean interrupted = Thread.interrupted();
    Object saved = Handoff.enter(owner);
    // A service may hand off work as it closes, and wait for it.
    Object shield = operation.isAborted() ? Shield.raise() : null;
    try {
      resource.close();
    } catch (Throwable failure) {
      Log.warn(
          "Closing a "
              + resource.getClass().getName()
              + " of "
              + operation
              + " failed; the others are still closed",
          failure);
    } finally {
      Shield.lower(shield);
      Handoff.exit(saved);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
