/** A Guice scope that lasts as long as the operation: {@link dev.ambit.guice.OperationScoped}. */
@NullMarked
package dev.ambit.guice;

import org.jspecify.annotations.NullMarked;
