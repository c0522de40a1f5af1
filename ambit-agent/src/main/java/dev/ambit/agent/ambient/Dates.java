package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.Date;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Lets scopes in different zones read one {@code java.util.Date} at once.
 *
 * <p>A date caches its calendar fields, and recomputes them in place when it is read in another
 * default zone. With one zone for the process that is rare. With one for each scope, a reader would
 * get another's hour, or take the half-written fields for an edit and change the date's instant. So
 * once zones differ, the cache is replaced whole, and each reader uses the one that it checked.
 */
@InJavaBase
public final class Dates {
  /** Made only when zones differ, so that other programs do not pay for linking them. */
  private static final class Internals {
    static final VarHandle CACHE;
    static final MethodHandle COMPUTE;
    static final MethodHandle IS_NORMALIZED;
    static final MethodHandle ZONE;
    static final MethodHandle DEFAULT_ZONE;

    static {
      try {
        MethodHandles.Lookup in = MethodHandles.privateLookupIn(Date.class, MethodHandles.lookup());
        Class<?> fields = Class.forName("sun.util.calendar.BaseCalendar$Date");
        MethodType zone = MethodType.methodType(TimeZone.class);
        CACHE = in.findVarHandle(Date.class, "cdate", fields);
        COMPUTE = in.findVirtual(Date.class, "getCalendarDate", MethodType.methodType(fields));
        IS_NORMALIZED =
            in.findVirtual(fields, "isNormalized", MethodType.methodType(boolean.class));
        ZONE = in.findVirtual(fields, "getZone", zone);
        DEFAULT_ZONE = in.findStatic(TimeZone.class, "getDefaultRef", zone);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Ambit does not know this JDK's java.util.Date", e);
      }
    }
  }

  private Dates() {}

  /** A date with a pending edit is being written, and so is not shared. */
  public static boolean mayBeShared(@Nullable Object cached) throws Throwable {
    return Zones.haveDiverged()
        && (cached == null || (boolean) Internals.IS_NORMALIZED.invoke(cached));
  }

  /** Returns a date's calendar fields in the caller's zone. */
  @SuppressWarnings("JavaUtilDate")
  public static Object fields(Date date, @Nullable Object cached, long instant) throws Throwable {
    if (cached != null
        && (TimeZone) Internals.ZONE.invoke(cached) == (TimeZone) Internals.DEFAULT_ZONE.invoke()) {
      return cached;
    }
    Object fresh = Internals.COMPUTE.invoke(new Date(instant));
    Internals.CACHE.setRelease(date, fresh);
    return fresh;
  }

  /** For the one method that reads the cache again after checking it. */
  public static Object recheck(Date date, Object cached, long instant) throws Throwable {
    return mayBeShared(cached) ? fields(date, cached, instant) : cached;
  }
}
