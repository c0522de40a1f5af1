/** Libraries that are too slow to start for every build. */
@NullMarked
package dev.ambit.libraries.heavy;

import org.jspecify.annotations.NullMarked;
