/**
 * A program for the audit, with state that should follow its requests and state that should not.
 */
@NullMarked
package example.shop;

import org.jspecify.annotations.NullMarked;
