package dev.ambit.spring;

import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.SimpleLocaleContext;
import org.springframework.context.i18n.SimpleTimeZoneAwareLocaleContext;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;

/**
 * What {@code LocaleContextHolder} gives to work that a request handed off. Spring MVC's contexts
 * ask the request each time, and an interceptor can change the answer, so one early copy won't do.
 */
final class DetachedLocale implements TimeZoneAwareLocaleContext {
  private final Supplier<TimeZoneAwareLocaleContext> latest;

  private DetachedLocale(Supplier<TimeZoneAwareLocaleContext> latest) {
    this.latest = latest;
  }

  /** Returns what makes a stand-in for a context that may read the request, or else null. */
  static @Nullable Supplier<Object> standInFor(Object context, Dispatch dispatch) {
    if (context instanceof SimpleLocaleContext || context instanceof DetachedLocale) {
      return null;
    }
    Supplier<TimeZoneAwareLocaleContext> latest =
        dispatch.lease.keep(context, () -> copyOf((LocaleContext) context));
    return () -> new DetachedLocale(latest);
  }

  /** Returns a context that gives the present answers of another. */
  static TimeZoneAwareLocaleContext copyOf(LocaleContext context) {
    return new SimpleTimeZoneAwareLocaleContext(
        context.getLocale(),
        context instanceof TimeZoneAwareLocaleContext zoned ? zoned.getTimeZone() : null);
  }

  @Override
  public @Nullable Locale getLocale() {
    return latest.get().getLocale();
  }

  @Override
  public @Nullable TimeZone getTimeZone() {
    return latest.get().getTimeZone();
  }
}
