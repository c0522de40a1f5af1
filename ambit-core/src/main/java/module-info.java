/** Scopes, their state and operations. Start at {@link dev.ambit.Scope}. */
module dev.ambit {
  requires static org.jspecify;
  requires static java.management;
  requires static jdk.jfr;
  requires static jdk.management;

  exports dev.ambit;
  exports dev.ambit.engine to
      dev.ambit.coroutines,
      dev.ambit.slf4j,
      dev.ambit.web;
  exports dev.ambit.engine.frames to
      dev.ambit.coroutines,
      dev.ambit.web;
  exports dev.ambit.engine.operations to
      dev.ambit.coroutines,
      dev.ambit.web;
  exports dev.ambit.engine.support to
      dev.ambit.coroutines,
      dev.ambit.web;
  exports dev.ambit.engine.variables to
      dev.ambit.coroutines,
      dev.ambit.slf4j,
      dev.ambit.web;
}
