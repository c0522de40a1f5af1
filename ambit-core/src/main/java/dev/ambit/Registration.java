package dev.ambit;

/** Undoes the call that returned it. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
  /** Withdraws what was registered. Any thread may call this, any number of times. */
  @Override
  void close();
}
