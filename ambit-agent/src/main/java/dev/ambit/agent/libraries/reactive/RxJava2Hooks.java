package dev.ambit.agent.libraries.reactive;

/** RxJava 2, which differs from 3 only in its packages. */
public final class RxJava2Hooks extends RxJavaHooks {
  public RxJava2Hooks() {
    super("io/reactivex/", "");
  }
}
