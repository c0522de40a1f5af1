/** Reactive Streams and its relatives: Reactor, RxJava and Mutiny. */
@NullMarked
package dev.ambit.agent.libraries.reactive;

import org.jspecify.annotations.NullMarked;
