/**
 * Keeps OpenTelemetry's current context in a task value, so that it follows hand-offs.
 * OpenTelemetry finds these classes by itself; applications do not use them.
 */
@NullMarked
package dev.ambit.opentelemetry;

import org.jspecify.annotations.NullMarked;
