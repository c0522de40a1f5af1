package dev.ambit.conformance.peers;

import dev.ambit.conformance.harness.Body;
import dev.ambit.conformance.harness.Subject;
import org.jspecify.annotations.Nullable;

/** A peer, which carries one value: the operation itself. */
abstract class PeerSubject implements Subject {
  /** The value. Not the bare name, which the harness keeps. */
  record Identity(String name) {}

  abstract void runAs(Identity identity, Body body) throws Exception;

  abstract @Nullable Identity current();

  @Override
  public final Actor start(String name) {
    Identity identity = new Identity(name);
    return new Actor() {
      @Override
      public void run(Body body) throws Exception {
        runAs(identity, body);
      }

      // No peer promises to let go of its value, so the harness is not made to wait for that.
      @Override
      public Object identity() {
        return new Object();
      }
    };
  }

  @Override
  public final @Nullable String whoAmI() {
    Identity identity = current();
    return identity == null ? null : identity.name();
  }
}
