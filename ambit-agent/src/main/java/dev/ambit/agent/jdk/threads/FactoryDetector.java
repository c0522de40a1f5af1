package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tells a thread that a {@code ThreadFactory} is making, for some pool, from one made for a task.
 */
@InJavaBase
final class FactoryDetector implements Function<Stream<StackWalker.StackFrame>, Boolean> {
  /**
   * A factory is near the constructor, behind a few helpers and superclass constructors at most.
   */
  private static final int DEPTH = 24;

  /** A lambda that implements the interface has its {@code newThread} in a hidden frame. */
  private static final StackWalker WALKER =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES),
          DEPTH);

  private FactoryDetector() {}

  static boolean isInsideFactory() {
    return WALKER.walk(new FactoryDetector());
  }

  @Override
  public Boolean apply(Stream<StackWalker.StackFrame> stack) {
    Iterator<StackWalker.StackFrame> frames = stack.iterator();
    for (int depth = 0; depth < DEPTH && frames.hasNext(); depth++) {
      StackWalker.StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      if (Bound.class.isAssignableFrom(type) || type.getName().equals("dev.ambit.Scope")) {
        // The scope was entered inside whatever factory there is: it is meant for the thread.
        return false;
      }
      if (ThreadFactory.class.isAssignableFrom(type) && frame.getMethodName().equals("newThread")) {
        return true;
      }
    }
    return false;
  }
}
