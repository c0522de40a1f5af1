/** The built jars in the ways that people package and run applications. */
@NullMarked
package dev.ambit.conformance.deployment;

import org.jspecify.annotations.NullMarked;
