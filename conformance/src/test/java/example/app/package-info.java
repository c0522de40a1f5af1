/** An application for the deployment tests to package. It needs only the core. */
@NullMarked
package example.app;

import org.jspecify.annotations.NullMarked;
