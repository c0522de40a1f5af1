package dev.ambit.agent.ambient.storage;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;

/** The JDK's own code that stores for everyone: JDBC's types, its logs, and a thread's values. */
final class StorageHooks extends Table {
  private final Action begin = call(ProcessDefaults.class, "begin", SAVED);
  private final Action end = call(ProcessDefaults.class, "end", SAVED);

  StorageHooks() {
    Action beginIfJdbc = call(ProcessDefaults.class, "beginIfJdbc", THIS);
    optional("java.util.Date").otherwise("JDBC's dates and times are in each scope's zone");
    // The zone's own feature says so if the last of these is gone.
    in("java/util/Date").around(beginIfJdbc, end, "<init>(IIIIII)", "getDay", "?getTimezoneOffset");
    for (String field : new String[] {"Year", "Month", "Date", "Hours", "Minutes", "Seconds"}) {
      in("java/util/Date").around(beginIfJdbc, end, "get" + field, "set" + field);
    }

    storing("java/lang/ThreadLocal", "setInitialValue");
    storing("io/netty/util/concurrent/FastThreadLocal", "initialize");

    storing("java/util/logging/Logger", "log(Ljava/util/logging/LogRecord;)", "findResourceBundle");
    storing("java/util/logging/Formatter", "formatMessage");
    storing("java/util/logging/SimpleFormatter", "format");
    storing("java/util/logging/XMLFormatter", "format");
    storing("jdk/internal/logger/SimpleConsoleLogger", "log");
  }

  private void storing(String className, String... methods) {
    optional(className.replace('/', '.')).otherwise("it may store a scope's zone or locale");
    in(className).around(begin, end, methods);
  }
}
