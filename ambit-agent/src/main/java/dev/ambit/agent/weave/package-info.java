/** Rewrites class files, and reaches the field that it adds. It knows of no feature. */
@NullMarked
package dev.ambit.agent.weave;

import org.jspecify.annotations.NullMarked;
