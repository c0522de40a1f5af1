/** The process's state, kept for each scope: locale, time zone, streams and properties. */
@NullMarked
package dev.ambit.agent.ambient;

import org.jspecify.annotations.NullMarked;
