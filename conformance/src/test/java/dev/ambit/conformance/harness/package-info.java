/** Plays hand-off scenarios against Ambit or a peer, and classifies what happens. */
@NullMarked
package dev.ambit.conformance.harness;

import org.jspecify.annotations.NullMarked;
