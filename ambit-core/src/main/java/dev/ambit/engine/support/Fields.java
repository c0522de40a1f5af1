package dev.ambit.engine.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds handles for the engine's own fields. */
public final class Fields {
  private Fields() {}

  public static VarHandle handle(
      MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> type) {
    try {
      return lookup.findVarHandle(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
