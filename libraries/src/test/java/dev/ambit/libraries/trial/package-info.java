/** A trial of libraries that Ambit has no table for. Only the profile {@code trial} compiles it. */
@NullMarked
package dev.ambit.libraries.trial;

import org.jspecify.annotations.NullMarked;
