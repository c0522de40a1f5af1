/** Ambit for Quarkus. The jar needs only to be a dependency of the application. */
@NullMarked
package dev.ambit.quarkus;

import org.jspecify.annotations.NullMarked;
