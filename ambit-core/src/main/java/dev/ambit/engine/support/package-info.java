/** What the other groups share: Ambit's own threads, its log and a list. */
@NullMarked
package dev.ambit.engine.support;

import org.jspecify.annotations.NullMarked;
