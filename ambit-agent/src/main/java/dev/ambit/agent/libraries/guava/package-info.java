/** Guava. */
@NullMarked
package dev.ambit.agent.libraries.guava;

import org.jspecify.annotations.NullMarked;
