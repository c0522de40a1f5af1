/**
 * Shows the process's zone and locale to code that stores values for everyone. Nothing here is
 * loaded until a scope sets one of its own.
 */
@NullMarked
package dev.ambit.agent.ambient.storage;

import org.jspecify.annotations.NullMarked;
