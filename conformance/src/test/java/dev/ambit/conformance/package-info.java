/** Black-box tests of the built jars, in forked JVMs. */
@NullMarked
package dev.ambit.conformance;

import org.jspecify.annotations.NullMarked;
