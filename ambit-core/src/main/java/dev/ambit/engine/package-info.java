/**
 * The engine behind the public classes. Not API: it changes in any release.
 *
 * <p>This package holds what the engine needs of its surroundings. The rest is grouped by job, in
 * {@code frames}, {@code variables}, {@code operations} and {@code support}. The groups are one
 * unit, and call each other freely.
 *
 * <p>Without the agent these classes run from this jar. The agent carries a copy, defines it in one
 * package of {@code java.base} where the JDK's hooks can reach it, and points every class of
 * Ambit's that uses the engine at that copy, so that all copies of the core in a JVM share one
 * current scope.
 *
 * <p>Three rules follow. The engine uses {@code java.base} only. No two of its classes have the
 * same simple name. And outside it, its types appear only inside method bodies, never in a field, a
 * signature, a supertype or a lambda's captures: a class that was loaded before the agent can have
 * nothing but its bodies changed.
 */
@NullMarked
package dev.ambit.engine;

import org.jspecify.annotations.NullMarked;
