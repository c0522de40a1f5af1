/** A small shop on Jetty that keeps its users apart. Start at {@link dev.ambit.demo.Demo}. */
@NullMarked
package dev.ambit.demo;

import org.jspecify.annotations.NullMarked;
