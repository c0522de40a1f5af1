/**
 * Keeps the MDC of Logback and of Log4j 2 in task values, so that it follows hand-offs. The logging
 * library finds these classes by itself; applications do not use them.
 */
@NullMarked
package dev.ambit.slf4j;

import org.jspecify.annotations.NullMarked;
