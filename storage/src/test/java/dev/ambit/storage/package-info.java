/** A scope's zone and locale never change what is stored or shared. */
@NullMarked
package dev.ambit.storage;

import org.jspecify.annotations.NullMarked;
