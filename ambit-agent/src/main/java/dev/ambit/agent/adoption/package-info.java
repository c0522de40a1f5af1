/** Makes an application's own thread locals follow tasks. */
@NullMarked
package dev.ambit.agent.adoption;

import org.jspecify.annotations.NullMarked;
