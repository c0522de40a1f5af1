/** A web application that carries its own copy of the core. */
@NullMarked
package example.webapp;

import org.jspecify.annotations.NullMarked;
