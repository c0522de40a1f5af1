/**
 * The agent. Nothing in this jar is API.
 *
 * <p>Each feature has one folder. Its tables, which are rule files, and its rewriters, which run in
 * the agent's private loader, say how to change class files. Helpers are what the changed classes
 * call.
 *
 * <p>To make a class a helper, mark it {@link dev.ambit.agent.weave.InJavaBase}. No list names it.
 * The build renames a helper {@code X}, like each class of the engine, to {@code java.lang.AmbitX},
 * with its nested classes, and the agent defines it in {@code java.base}, where every class loader
 * can see it. So:
 *
 * <ul>
 *   <li>It may use only {@code java.base}, the engine and other helpers, and its simple name must
 *       be unique among them. The build checks both.
 *   <li>What a hook, a table or a rewriter calls of it must be public, even in the same folder.
 *   <li>Under {@code libraries}, it is defined only when a table of its folder is first needed. So
 *       is one under {@code ambient/storage}.
 * </ul>
 */
@NullMarked
package dev.ambit.agent;

import org.jspecify.annotations.NullMarked;
