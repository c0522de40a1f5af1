/** An isolated operation for each JUnit Jupiter test. Start at {@link dev.ambit.junit.Scoped}. */
@NullMarked
package dev.ambit.junit;

import org.jspecify.annotations.NullMarked;
