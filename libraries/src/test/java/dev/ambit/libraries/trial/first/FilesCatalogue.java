package dev.ambit.libraries.trial.first;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Scratch;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.LogOutputStream;
import org.apache.commons.exec.PumpStreamHandler;
import org.apache.commons.io.input.ReadAheadInputStream;
import org.apache.commons.io.input.Tailer;
import org.apache.commons.io.input.TailerListenerAdapter;
import org.apache.commons.io.monitor.FileAlterationListenerAdaptor;
import org.apache.commons.io.monitor.FileAlterationMonitor;
import org.apache.commons.io.monitor.FileAlterationObserver;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.AsyncAppender;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/** Commons IO, Commons Exec and reload4j. */
public final class FilesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Commons IO watches a directory", FirstUse.oneByOne(FilesCatalogue::monitor));
    scenarios.add(
        "Commons IO tails a file on a thread",
        FirstUse.queued(
            (stage, witness) -> tail(stage, witness, tailer -> new Thread(tailer).start())));
    scenarios.add(
        "Commons IO tails a file in a pool's task",
        FirstUse.queued(
            (stage, witness) ->
                tail(stage, witness, stage.executor(Executors.newCachedThreadPool()))));
    scenarios.add(
        "Commons IO reads ahead, as the caller",
        OwnWork.onEachKindOfThread(
            stage ->
                turn -> {
                  Probe reading = turn.probe(2);
                  InputStream source =
                      new ByteArrayInputStream(new byte[1000]) {
                        @Override
                        public synchronized int read(byte[] buffer, int offset, int length) {
                          return reading.pass(super.read(buffer, offset, length));
                        }
                      };
                  try (InputStream ahead =
                      ReadAheadInputStream.builder()
                          .setInputStream(source)
                          .setBufferSize(100)
                          .get()) {
                    assertThat(ahead.readAllBytes()).hasSize(1000);
                  }
                }));
    scenarios.add(
        "Commons Exec pumps a process's output",
        FirstUse.oneByOne((stage, witness) -> message -> echo(message, witness::see)));
    scenarios.add(
        "Commons Exec waits for a process, as the caller",
        OwnWork.onEachKindOfThread(stage -> turn -> echo("hello", line -> {})));
    scenarios.add(
        "reload4j appends asynchronously", FirstUse.queued(FilesCatalogue::asyncAppender));
  }

  private static Sender monitor(Stage stage, Witness witness) throws Exception {
    Path directory = Scratch.directory(stage);
    FileAlterationObserver observer = FileAlterationObserver.builder().setPath(directory).get();
    observer.addListener(
        new FileAlterationListenerAdaptor() {
          @Override
          public void onFileCreate(File file) {
            witness.see(file.getName());
          }
        });
    FileAlterationMonitor monitor = new FileAlterationMonitor(20, observer);
    monitor.start();
    stage.atEnd(monitor::stop);
    return message -> Files.createFile(directory.resolve(message));
  }

  private static Sender tail(Stage stage, Witness witness, Executor starter) throws IOException {
    Path log = Files.createFile(Scratch.directory(stage).resolve("log"));
    TailerListenerAdapter listener =
        new TailerListenerAdapter() {
          @Override
          public void handle(String line) {
            witness.see(line);
          }
        };
    starter.execute(
        stage.closing(
            Tailer.builder()
                .setPath(log)
                .setTailerListener(listener)
                .setDelayDuration(Duration.ofMillis(20))
                .setIgnoreTouch(true)
                .setStartThread(false)
                .get()));
    return message -> Files.writeString(log, message + "\n", StandardOpenOption.APPEND);
  }

  private static void echo(String text, Consumer<String> lines) throws IOException {
    DefaultExecutor executor = DefaultExecutor.builder().get();
    executor.setWatchdog(ExecuteWatchdog.builder().setTimeout(Duration.ofMinutes(1)).get());
    executor.setStreamHandler(
        new PumpStreamHandler(
            new LogOutputStream() {
              @Override
              protected void processLine(String line, int level) {
                lines.accept(line);
              }
            }));
    executor.execute(new CommandLine("echo").addArgument(text));
  }

  private static Sender asyncAppender(Stage stage, Witness witness) {
    AsyncAppender async = new AsyncAppender();
    async.addAppender(
        new AppenderSkeleton() {
          @Override
          protected void append(LoggingEvent event) {
            witness.see(event.getRenderedMessage());
          }

          @Override
          public boolean requiresLayout() {
            return false;
          }

          @Override
          public void close() {}
        });
    stage.atEnd(async::close);
    Logger logger = Logger.getLogger("trial");
    logger.addAppender(async);
    return logger::warn;
  }
}
