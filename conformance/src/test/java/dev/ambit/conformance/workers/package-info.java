/** Hand-written workers, executors and mailboxes, and the helpers that only look like them. */
@NullMarked
package dev.ambit.conformance.workers;

import org.jspecify.annotations.NullMarked;
