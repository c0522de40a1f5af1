package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Body;
import org.jspecify.annotations.Nullable;

/** {@link ScopedValue}, which is meant to reach only the forks of a structured task scope. */
public final class ScopedValueSubject extends PeerSubject {
  private static final ScopedValue<Identity> VALUE = ScopedValue.newInstance();

  @Override
  void runAs(Identity identity, Body body) throws Exception {
    ScopedValue.where(VALUE, identity)
        .call(
            () -> {
              body.run();
              return null;
            });
  }

  @Override
  @Nullable Identity current() {
    return VALUE.isBound() ? VALUE.get() : null;
  }
}
