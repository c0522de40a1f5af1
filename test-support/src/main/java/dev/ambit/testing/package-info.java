/** What the other modules' tests share: installed JDKs, forked JVMs and garbage collection. */
@NullMarked
package dev.ambit.testing;

import org.jspecify.annotations.NullMarked;
