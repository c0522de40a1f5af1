/** What the scenarios for third-party libraries share. */
@NullMarked
package dev.ambit.libraries;

import org.jspecify.annotations.NullMarked;
