/**
 * The engine behind the public classes. Not API: it changes in any release.
 *
 * <p>Without the agent these classes run from this jar. The agent carries a copy, defines it in
 * {@code java.base} where the JDK's hooks can reach it, and points every class of Ambit's that uses
 * this package at that copy, so that all copies of the core in a JVM share one current scope.
 *
 * <p>Two rules follow. This package uses {@code java.base} only. And outside it, its types appear
 * only inside method bodies, never in a field, a signature, a supertype or a lambda's captures: a
 * class that was loaded before the agent can have nothing but its bodies changed.
 */
@NullMarked
package dev.ambit.engine;

import org.jspecify.annotations.NullMarked;
