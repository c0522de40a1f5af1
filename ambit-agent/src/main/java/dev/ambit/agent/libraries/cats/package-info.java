/** Cats Effect. */
@NullMarked
package dev.ambit.agent.libraries.cats;

import org.jspecify.annotations.NullMarked;
