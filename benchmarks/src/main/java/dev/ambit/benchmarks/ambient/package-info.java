/** The cost of making the JDK's process-wide state follow the scope. All need the agent. */
@NullMarked
package dev.ambit.benchmarks.ambient;

import org.jspecify.annotations.NullMarked;
