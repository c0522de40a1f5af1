package dev.ambit.conformance.harness;

/**
 * One way of handing work off.
 *
 * <pre>{@code
 * scenarios.add("execute", stage -> {
 *   Executor pool = stage.executor(Executors.newSingleThreadExecutor());
 *   return turn -> pool.execute(turn.probe());
 * });
 * }</pre>
 *
 * <p>The set-up runs outside any operation. Its script is then played three times on one thread: as
 * operation A, as B, and as none. After each turn the operation is closed and its probes are
 * awaited. Last, while the script and all that it refers to are still alive, every operation must
 * end and be collected.
 */
@FunctionalInterface
public interface Scenario {
  Script setUp(Stage stage) throws Exception;

  /** What each operation does in its turn. Whatever it throws counts as changed behaviour. */
  @FunctionalInterface
  interface Script {
    void play(Turn turn) throws Exception;
  }
}
