package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;

/** The default locale and time zone. A setter that is not diverted has set the root's. */
final class DefaultsHooks extends Table {
  DefaultsHooks() {
    optional("java.util.Locale").otherwise("all scopes share one default locale");
    in("java/util/Locale")
        .method("getDefault()")
        .onReturn(call(Locales.class, "get", RESULT).into(RESULT))
        .method("getDefault(Ljava/util/Locale$Category;")
        .onReturn(call(Locales.class, "get", RESULT, argument(0)).into(RESULT))
        .method("setDefault(Ljava/util/Locale;")
        .divert(
            call(Locales.class, "isScoped", argument(0)), call(Locales.class, "set", argument(0)))
        .onReturn(call(Locales.class, "set", argument(0)))
        .method("setDefault(Ljava/util/Locale$Category;")
        .divert(
            call(Locales.class, "isScoped", argument(0), argument(1)),
            call(Locales.class, "set", argument(0), argument(1)))
        .onReturn(call(Locales.class, "set", argument(0), argument(1)));

    optional("java.util.TimeZone or Date").otherwise("all scopes share one default time zone");
    in("sun/util/calendar/CalendarDate").needs("isNormalized", "getZone");
    in("sun/util/calendar/BaseCalendar$Date");
    in("java/util/TimeZone")
        .needs("defaultTimeZone")
        .method("getDefaultRef")
        .onReturn(call(Zones.class, "get", RESULT).into(RESULT))
        .method("setDefault")
        .divert(call(Zones.class, "isScoped"), call(Zones.class, "set", argument(0)))
        .onReturn(call(Zones.class, "set", argument(0)))
        .sharedUnheard("setDefaultZone");

    in("java/util/Date")
        .needs("getCalendarDate")
        .method("normalize()")
        .divert(
            call(Dates.class, "mayBeShared", field("cdate")),
            call(Dates.class, "fields", THIS, field("cdate"), field("fastTime")))
        .method("getTimezoneOffset")
        .beforeCall(
            ".getZoneOffset",
            call(Dates.class, "recheck", THIS, RECEIVER, field("fastTime")).into(RECEIVER));
  }
}
