/** Libraries and JDKs that are not as the agent expects. */
@NullMarked
package dev.ambit.conformance.misfit;

import org.jspecify.annotations.NullMarked;
