package dev.ambit.stress.model;

import java.util.List;

/** One statement of a random program. Scope 0 is the root, and the others are operations'. */
sealed interface Step {
  int SCOPES = 4;

  /** As a visit's scope: one that the step creates. */
  int NEW_SCOPE = -1;

  enum Entering {
    RUN,
    ENTER,
    BIND
  }

  enum Route {
    THREAD,
    VIRTUAL_THREAD,
    DAEMON_THREAD,
    LINKED_POOL,
    ARRAY_POOL,
    CACHED_POOL,
    SUBMIT,
    SCHEDULE,
    TIMER,
    FORK_JOIN,
    RUN_ASYNC,
    STAGE,
    ASYNC_STAGE,
    LOOP_TASK,
    LOOP_MESSAGE,
    ORDERED_EXECUTOR,
    MAILBOX;

    boolean leadsToRoot() {
      return this == DAEMON_THREAD || this == LOOP_MESSAGE || this == MAILBOX;
    }
  }

  enum Kind {
    GENERATOR,
    FIBER
  }

  /** Records the scope, the task value and the inherited value. */
  record Read(int id) implements Step {}

  /** Sets the task value, unless in the root, where it would belong to the thread. */
  record Write(int value) implements Step {}

  /**
   * Runs a body in a scope. A new scope is called by the id, and a failing body throws at its end.
   */
  record Visit(int id, Entering how, int scope, boolean fails, List<Step> body) implements Step {}

  /** Hands a body off. A stage's future is completed from another scope. */
  record HandOff(Route route, int completer, boolean fails, List<Step> body) implements Step {}

  /** Queues a body and cancels it. */
  record Cancelled(List<Step> body) implements Step {}

  /**
   * Makes a coroutine that runs one part each time it is resumed, from the given scope. The last
   * parts, from the one at {@code entersAt}, run inside one entry to another scope.
   */
  record Coroutine(Kind kind, int resumer, int entersAt, int entered, List<List<Step>> parts)
      implements Step {}
}
