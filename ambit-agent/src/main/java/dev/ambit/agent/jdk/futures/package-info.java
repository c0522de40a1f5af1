/** {@code CompletableFuture} and {@code SubmissionPublisher}. */
@NullMarked
package dev.ambit.agent.jdk.futures;

import org.jspecify.annotations.NullMarked;
