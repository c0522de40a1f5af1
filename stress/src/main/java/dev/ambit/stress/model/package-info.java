/** Random programs, run for real and checked against a plain model of the rules. */
@NullMarked
package dev.ambit.stress.model;

import org.jspecify.annotations.NullMarked;
