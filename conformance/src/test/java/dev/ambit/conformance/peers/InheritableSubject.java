package dev.ambit.conformance.peers;

/** {@link InheritableThreadLocal}, which offers nothing to set up or to wrap. */
public final class InheritableSubject extends ThreadLocalSubject {
  public InheritableSubject() {
    super(new InheritableThreadLocal<>());
  }
}
