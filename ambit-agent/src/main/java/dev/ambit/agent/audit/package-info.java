/** The audit, which finds the rule lines that a program lacks, and changes nothing. */
@NullMarked
package dev.ambit.agent.audit;

import org.jspecify.annotations.NullMarked;
