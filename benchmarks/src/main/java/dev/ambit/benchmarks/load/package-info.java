/** The load test: a real server, and a client that keeps 10,000 requests in flight. */
@NullMarked
package dev.ambit.benchmarks.load;

import org.jspecify.annotations.NullMarked;
