package dev.ambit.engine.operations;

import org.jspecify.annotations.Nullable;

/** A place in a list of {@link Nesting}s, which are its opening brackets. */
class Bracket {
  @Nullable Bracket previous;
  @Nullable Bracket next;
}
