/** The agent's start-up. Nothing in this jar is API. */
@NullMarked
package dev.ambit.agent;

import org.jspecify.annotations.NullMarked;
