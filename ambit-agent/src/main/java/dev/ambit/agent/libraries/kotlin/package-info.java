/** Kotlin's coroutines. */
@NullMarked
package dev.ambit.agent.libraries.kotlin;

import org.jspecify.annotations.NullMarked;
