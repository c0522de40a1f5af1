/** Scopes, their state and operations. Start at {@link dev.ambit.Scope}. */
module dev.ambit {
  requires static org.jspecify;
  requires static java.management;
  requires static jdk.jfr;

  exports dev.ambit;
  exports dev.ambit.engine to
      dev.ambit.coroutines;
}
