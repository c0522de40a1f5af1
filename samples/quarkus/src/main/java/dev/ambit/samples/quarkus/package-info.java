/** A Quarkus application with each kind of endpoint. */
@NullMarked
package dev.ambit.samples.quarkus;

import org.jspecify.annotations.NullMarked;
