/** The variables of scopes and tasks, and the tables that keep their values. */
@NullMarked
package dev.ambit.engine.variables;

import org.jspecify.annotations.NullMarked;
