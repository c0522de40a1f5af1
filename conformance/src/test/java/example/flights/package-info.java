/** A library that needs a rule file, and a program that uses it. */
@NullMarked
package example.flights;

import org.jspecify.annotations.NullMarked;
