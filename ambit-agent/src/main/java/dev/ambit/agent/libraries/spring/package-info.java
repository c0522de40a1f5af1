/** Spring, and the calls from its classes to Ambit's starter. */
@NullMarked
package dev.ambit.agent.libraries.spring;

import org.jspecify.annotations.NullMarked;
