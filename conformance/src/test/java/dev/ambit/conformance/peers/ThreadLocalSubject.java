package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Body;
import org.jspecify.annotations.Nullable;

/** A peer whose value is in some kind of {@link ThreadLocal}. */
abstract class ThreadLocalSubject extends PeerSubject {
  private final ThreadLocal<@Nullable Identity> variable;

  ThreadLocalSubject(ThreadLocal<@Nullable Identity> variable) {
    this.variable = variable;
  }

  @Override
  final void runAs(Identity identity, Body body) throws Exception {
    Identity outer = variable.get();
    variable.set(identity);
    try {
      body.run();
    } finally {
      if (outer == null) {
        variable.remove();
      } else {
        variable.set(outer);
      }
    }
  }

  @Override
  final @Nullable Identity current() {
    return variable.get();
  }
}
