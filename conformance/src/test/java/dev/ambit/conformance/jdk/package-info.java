/** Scenarios for the JDK's hand-offs. These also run where the agent cannot add fields. */
@NullMarked
package dev.ambit.conformance.jdk;

import org.jspecify.annotations.NullMarked;
