package dev.ambit.engine.variables;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.ScopeState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A variable that has no value in the root, and refuses to be used there. */
public final class StrictSlot extends Slot {
  public StrictSlot(@Nullable Supplier<?> initial) {
    super(initial);
  }

  @Override
  @Nullable Box find(ScopeState scope) {
    if (scope == ScopeState.ROOT) {
      throw new IllegalStateException(
          "A strict ScopeLocal was used in the root scope, which the whole process shares. Either"
              + " this code belongs to no request or job: run it in Operation.start(name). Or it"
              + " lost its scope at a hand-off: wrap it with scope.bind"
              + (Host.AGENT ? "." : ", or start the JVM with -javaagent:ambit-agent.jar."));
    }
    return super.find(scope);
  }
}
