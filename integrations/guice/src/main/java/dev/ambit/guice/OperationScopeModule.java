package dev.ambit.guice;

import com.google.inject.Binder;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.matcher.Matchers;
import dev.ambit.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@link OperationScoped}, and sees that lazy singletons are made in the root. Installing it
 * more than once does no harm.
 */
public final class OperationScopeModule implements Module {
  /** Creates the module. */
  public OperationScopeModule() {}

  @Override
  public void configure(Binder binder) {
    binder.bindScope(OperationScoped.class, OperationScope.INSTANCE);
    if (!Scope.isAgentActive()) {
      binder.bindListener(Matchers.any(), new SingletonsInRoot(binder.getProvider(Injector.class)));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OperationScopeModule;
  }

  @Override
  public int hashCode() {
    return OperationScopeModule.class.hashCode();
  }
}
