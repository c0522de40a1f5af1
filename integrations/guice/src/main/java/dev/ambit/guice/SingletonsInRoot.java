package dev.ambit.guice;

import com.google.inject.Binding;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.spi.LinkedKeyBinding;
import com.google.inject.spi.ProviderKeyBinding;
import com.google.inject.spi.ProvisionListener;
import dev.ambit.Scope;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes lazy singletons in the root where there is no agent to do so. Otherwise one would keep the
 * instances of the operation that first asked for it.
 *
 * <p>Guice tells a listener of the binding that makes an object, which for {@code
 * bind(A).to(B).in(SINGLETON)} is the unscoped {@code B}. Only the stack shows whether that is
 * being made for the singleton, and a look at it is slow, so it is taken for such targets alone.
 */
final class SingletonsInRoot implements ProvisionListener {
  private static final String SINGLETON_SCOPE = Scopes.SINGLETON.getClass().getName();

  private final Provider<Injector> injector;

  /** Threads that race work out equal sets. */
  private volatile @Nullable Set<Key<?>> targets;

  SingletonsInRoot(Provider<Injector> injector) {
    this.injector = injector;
  }

  @Override
  public <T> void onProvision(ProvisionInvocation<T> provision) {
    if (Scope.getCurrent() != Scope.getRootScope() && isForSingleton(provision.getBinding())) {
      Scope.getRootScope().run(provision::provision);
    }
  }

  private boolean isForSingleton(Binding<?> binding) {
    return Scopes.isSingleton(binding)
        || (targets().contains(binding.getKey())
            && StackWalker.getInstance()
                .walk(
                    calls -> calls.anyMatch(it -> it.getClassName().startsWith(SINGLETON_SCOPE))));
  }

  /** Returns the keys that singletons are linked to, directly or through other links. */
  private Set<Key<?>> targets() {
    Set<Key<?>> known = targets;
    if (known == null) {
      known = new HashSet<>();
      for (Binding<?> binding : injector.get().getBindings().values()) {
        Key<?> target = targetOf(binding);
        if (target != null && Scopes.isSingleton(binding)) {
          while (target != null && known.add(target)) {
            target = targetOf(injector.get().getExistingBinding(target));
          }
        }
      }
      targets = known;
    }
    return known;
  }

  private static @Nullable Key<?> targetOf(@Nullable Binding<?> binding) {
    if (binding instanceof LinkedKeyBinding<?> link) {
      return link.getLinkedKey();
    }
    return binding instanceof ProviderKeyBinding<?> provided ? provided.getProviderKey() : null;
  }
}
