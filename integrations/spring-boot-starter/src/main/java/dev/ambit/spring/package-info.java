/**
 * Makes each request, scheduled run and message of a Spring Boot application an operation, and
 * makes Spring's holders follow it. Boot and the agent find these classes by themselves;
 * applications do not use them.
 */
@NullMarked
package dev.ambit.spring;

import org.jspecify.annotations.NullMarked;
