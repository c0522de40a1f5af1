/** Guice. */
@NullMarked
package dev.ambit.agent.libraries.guice;

import org.jspecify.annotations.NullMarked;
