package dev.ambit.conformance.servers;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.testing.Jdk;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.async.AsyncLoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.NullConfiguration;
import org.apache.logging.log4j.core.config.Property;

/** Loggers that write on a thread of their own, which the first operation starts. */
public final class AsyncLoggingCatalogue implements Catalogue {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dlog4j2.asyncLoggerRingBufferSize=128");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    add(scenarios, "Logback's async appender", AsyncLoggingCatalogue::logback);
    add(scenarios, "Log4j's async logger", AsyncLoggingCatalogue::log4j);
  }

  /** Starts a logger that runs the action for each line. */
  @FunctionalInterface
  private interface Logging {
    Consumer<String> start(Stage stage, Runnable appended);
  }

  private static void add(Scenarios scenarios, String name, Logging logging) {
    scenarios.add(
        name,
        stage -> {
          AtomicReference<Probe> probe = new AtomicReference<>();
          Supplier<Consumer<String>> log =
              stage.lazy(() -> logging.start(stage, () -> probe.get().run()));
          return turn -> {
            probe.set(turn.rootProbe());
            log.get().accept(turn.name());
          };
        });
  }

  private static Consumer<String> logback(Stage stage, Runnable appended) {
    LoggerContext context = new LoggerContext();
    context.setMDCAdapter(new LogbackMDCAdapter());
    stage.atEnd(context::stop);
    AppenderBase<ILoggingEvent> target =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            appended.run();
          }
        };
    target.start();
    AsyncAppender async = new AsyncAppender();
    async.setContext(context);
    async.addAppender(target);
    async.start();
    Logger logger = context.getLogger("scenario");
    logger.addAppender(async);
    return logger::error;
  }

  private static Consumer<String> log4j(Stage stage, Runnable appended) {
    AbstractAppender target =
        new AbstractAppender("target", null, null, false, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            appended.run();
          }
        };
    target.start();
    Configuration configuration = new NullConfiguration();
    configuration.getRootLogger().setLevel(Level.ERROR);
    configuration.getRootLogger().addAppender(target, null, null);
    AsyncLoggerContext context = stage.closing(new AsyncLoggerContext("scenario"));
    context.start(configuration);
    return context.getLogger("scenario")::error;
  }
}
