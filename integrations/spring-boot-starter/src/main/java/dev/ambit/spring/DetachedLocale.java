package dev.ambit.spring;

import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.SimpleLocaleContext;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;

/**
 * What {@code LocaleContextHolder} gives to work that a request handed off. Spring MVC's contexts
 * ask the request each time, and an interceptor can change the answer, so one early copy won't do.
 */
final class DetachedLocale implements TimeZoneAwareLocaleContext {
  private final Supplier<@Nullable Locale> locale;
  private final Supplier<@Nullable TimeZone> zone;

  private DetachedLocale(LocaleContext original, RequestLease lease) {
    locale = lease.<@Nullable Locale>keep(original::getLocale);
    zone =
        original instanceof TimeZoneAwareLocaleContext zoned
            ? lease.<@Nullable TimeZone>keep(zoned::getTimeZone)
            : () -> null;
  }

  /** Returns a stand-in for a context that may read the request, and any other as it is. */
  static Object standInFor(Object context, RequestLease lease) {
    return context instanceof SimpleLocaleContext || context instanceof DetachedLocale
        ? context
        : new DetachedLocale((LocaleContext) context, lease);
  }

  @Override
  public @Nullable Locale getLocale() {
    return locale.get();
  }

  @Override
  public @Nullable TimeZone getTimeZone() {
    return zone.get();
  }
}
