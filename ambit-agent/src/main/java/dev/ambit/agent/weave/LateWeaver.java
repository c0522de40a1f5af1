package dev.ambit.agent.weave;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies tables while the program runs. Such tables cannot add fields. */
public final class LateWeaver implements Rewriter {
  private final Instrumentation instrumentation;

  /** Replaced whole, under this object's lock. */
  private volatile Applied[] applied = {};

  private record Applied(Class<?> table, JdkWeaver weaver) {}

  public LateWeaver(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /**
   * Hooks all of a table's classes before returning, loading them if need be.
   *
   * @throws IllegalStateException if a hook does not fit this JDK, however often it is tried
   */
  public void applyNow(Table table) {
    try {
      JdkWeaver weaver = add(table);
      List<Class<?>> stale = new ArrayList<>();
      for (ClassHooks hooks : weaver.classes()) {
        Class<?> type = Class.forName(hooks.name().replace('/', '.'), false, null);
        if (weaver.wantsLoaded(type, hooks.name())) {
          stale.add(type);
        }
      }
      instrumentation.retransformClasses(stale.toArray(new Class<?>[0]));
      weaver.checkAllTook();
    } catch (ClassNotFoundException | UnmodifiableClassException e) {
      throw new IllegalStateException(JdkWeaver.misfit("Ambit's agent cannot work: " + e), e);
    } catch (IllegalStateException e) {
      throw new IllegalStateException("Ambit's agent cannot work: " + e.getMessage(), e);
    }
  }

  private synchronized JdkWeaver add(Table table) throws ClassNotFoundException {
    Applied[] old = applied;
    for (Applied earlier : old) {
      if (earlier.table == table.getClass()) {
        return earlier.weaver;
      }
    }
    JdkWeaver weaver = new JdkWeaver(List.of(table));
    weaver.initialiseActions();
    Applied[] next = Arrays.copyOf(old, old.length + 1);
    next[old.length] = new Applied(table.getClass(), weaver);
    applied = next;
    return weaver;
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return false;
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    byte[] result = null;
    for (Applied each : applied) {
      byte[] changed =
          each.weaver.rewrite(loader, name, loaded, result == null ? classFile : result);
      if (changed != null) {
        result = changed;
      }
    }
    return result;
  }
}
