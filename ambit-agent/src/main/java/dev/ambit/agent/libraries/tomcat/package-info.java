/** Tomcat. */
@NullMarked
package dev.ambit.agent.libraries.tomcat;

import org.jspecify.annotations.NullMarked;
