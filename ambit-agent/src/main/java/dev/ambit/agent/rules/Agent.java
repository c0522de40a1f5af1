package dev.ambit.agent.rules;

import dev.ambit.agent.weave.InJavaBase;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What helpers can ask of the rest of the agent, whose classes they cannot name. */
@InJavaBase
public abstract class Agent {
  private static volatile @Nullable Agent connected;

  protected Agent() {}

  /** Only the first call counts. */
  public static synchronized void connect(Agent agent) {
    connected = Objects.requireNonNullElse(connected, agent);
  }

  /** Only for helpers: the build makes it package-private. */
  public static Agent get() {
    return Objects.requireNonNull(connected);
  }

  /** Installs a table unless that is done, and returns whether its first feature fits. */
  public abstract boolean install(String table, Class<?> forClass);

  /** Returns whether one of the JDK's classes has the hooks of the shortcut with a name. */
  public abstract boolean hasShortcut(Class<?> type, String name);

  /** Returns a new {@link Callback} for a class of callback, or null if none can be made. */
  public abstract @Nullable Class<?> wrapperOf(Class<?> callback, Class<?> declared);

  /** Prints a message once. */
  public abstract void warn(String message);
}
