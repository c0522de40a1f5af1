/** Ambit's peers as subjects, and the comparison that plays every catalogue against them. */
@NullMarked
package dev.ambit.conformance.peers;

import org.jspecify.annotations.NullMarked;
