/**
 * The vocabulary of hand-offs: the verbs and the helpers that they call, the reader of rule files,
 * and the installer. It knows of no feature.
 */
@NullMarked
package dev.ambit.agent.rules;

import org.jspecify.annotations.NullMarked;
