/** Generators, fibers and a coroutine loop that keep their scope. */
module dev.ambit.coroutines {
  requires transitive dev.ambit;
  requires static org.jspecify;

  exports dev.ambit.coroutines;
}
