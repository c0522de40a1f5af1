/** Process-wide state that follows the scope: locale, zone, streams, properties and the handler. */
@NullMarked
package dev.ambit.conformance.ambient;

import org.jspecify.annotations.NullMarked;
