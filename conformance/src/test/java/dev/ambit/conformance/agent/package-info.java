/** The rules that only Ambit has, checked under the agent. */
@NullMarked
package dev.ambit.conformance.agent;

import org.jspecify.annotations.NullMarked;
