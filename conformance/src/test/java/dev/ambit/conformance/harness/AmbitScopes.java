package dev.ambit.conformance.harness;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Ambit with bare scopes. A hand-off must carry both the scope and the task values. */
public class AmbitScopes implements Subject {
  private static final ScopeLocal<String> NAME = new ScopeLocal<>();
  private static final TaskLocal<String> TAG = new TaskLocal<>();

  @Override
  public Actor start(String name) {
    return new ScopeActor(name, Scope.getRootScope().call(Scope::new));
  }

  @Override
  public final @Nullable String whoAmI() {
    String name = NAME.get();
    if (name == null && !Scope.getCurrent().equals(Scope.getRootScope())) {
      return "the nameless " + Scope.getCurrent();
    }
    return Objects.equals(name, TAG.get()) ? name : name + " with the task values of " + TAG.get();
  }

  static class ScopeActor implements Actor {
    private final String name;
    private final Scope scope;

    ScopeActor(String name, Scope scope) {
      this.name = name;
      this.scope = scope;
    }

    @Override
    public void run(Body body) throws Exception {
      scope.call(
          () -> {
            NAME.set(name);
            TAG.set(name);
            body.run();
            return null;
          });
    }

    @Override
    public Object identity() {
      return scope;
    }
  }
}
