/** Programs that try to break Ambit under load and faults. Each needs the agent. */
@NullMarked
package dev.ambit.stress;

import org.jspecify.annotations.NullMarked;
