package dev.ambit.guice;

import com.google.inject.Binder;
import com.google.inject.Module;
import org.jspecify.annotations.Nullable;

/** Binds {@link OperationScoped}. Installing it more than once does no harm. */
public final class OperationScopeModule implements Module {
  /** Creates the module. */
  public OperationScopeModule() {}

  @Override
  public void configure(Binder binder) {
    binder.bindScope(OperationScoped.class, OperationScope.INSTANCE);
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
