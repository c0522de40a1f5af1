/** The smallest service on each server, with and without Ambit. */
@NullMarked
package dev.ambit.benchmarks.servers;

import org.jspecify.annotations.NullMarked;
