package dev.ambit.spring;

import dev.ambit.TaskLocal;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The values of one of Spring's holders, in a task value.
 *
 * <p>A value that is set during a servlet request gets a stand-in, which is what every thread but
 * the dispatching one then reads; see {@link RequestLease}.
 */
final class TaskHolder {
  private final TaskLocal<Object> values = new TaskLocal<>();
  private final BiFunction<Object, RequestLease, Object> standIns;

  private record Leased(Object original, Object standIn, RequestLease lease) {}

  TaskHolder(BiFunction<Object, RequestLease, Object> standIns) {
    this.standIns = standIns;
  }

  @Nullable Object get() {
    Object value = values.get();
    if (value instanceof Leased leased) {
      return leased.lease.isDispatchingHere() ? leased.original : leased.standIn;
    }
    return value;
  }

  void set(@Nullable Object value) {
    RequestLease lease = value == null ? null : RequestLease.current();
    values.set(
        value == null || lease == null
            ? value
            : new Leased(value, lease.standInFor(value, standIns), lease));
  }
}
