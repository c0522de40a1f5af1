/**
 * A Spring Boot application that hands work to other threads in the usual ways, and writes down
 * what that work can see. It knows nothing of Ambit.
 */
@NullMarked
package com.example.sample;

import org.jspecify.annotations.NullMarked;
