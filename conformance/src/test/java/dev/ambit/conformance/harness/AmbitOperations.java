package dev.ambit.conformance.harness;

import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.concurrent.CompletionStage;

/** Ambit with operations, each of which must end, and not before its queued work has run. */
public final class AmbitOperations extends AmbitScopes {
  @Override
  public Actor start(String name) {
    Operation operation = Scope.getRootScope().call(() -> Operation.start(name));
    return new ScopeActor(name, operation.scope()) {
      @Override
      public void close() {
        operation.close();
      }

      @Override
      public boolean hasEnd() {
        return true;
      }

      @Override
      public CompletionStage<?> whenEnded() {
        return operation.whenEnded();
      }
    };
  }
}
