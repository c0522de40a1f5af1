/** The vocabulary of hook tables, and the rewriting of class files that carries them out. */
@NullMarked
package dev.ambit.agent.weave;

import org.jspecify.annotations.NullMarked;
