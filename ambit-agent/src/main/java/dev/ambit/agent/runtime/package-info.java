/**
 * The methods that hooks call. The build renames each class {@code X} of this package and of the
 * engine to {@code java.lang.AmbitX}, and the agent defines them in {@code java.base}, where every
 * class loader can see them. So they may use only {@code java.base} and each other, their names
 * must not clash with the engine's, and what a hook calls must be public.
 */
@NullMarked
package dev.ambit.agent.runtime;

import org.jspecify.annotations.NullMarked;
