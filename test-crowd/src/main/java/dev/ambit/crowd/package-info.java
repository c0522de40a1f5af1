/** The load that each server's adapter is tested with. */
@NullMarked
package dev.ambit.crowd;

import org.jspecify.annotations.NullMarked;
