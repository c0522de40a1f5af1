/** The vocabulary of hand-offs, and the helpers that its verbs call. */
@NullMarked
package dev.ambit.agent.rules;

import org.jspecify.annotations.NullMarked;
