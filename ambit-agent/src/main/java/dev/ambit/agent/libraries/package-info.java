/** Libraries. Each that needs code has a folder here. */
@NullMarked
package dev.ambit.agent.libraries;

import org.jspecify.annotations.NullMarked;
