package dev.ambit.libraries.trial.second;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.search.ControlledRealTimeReopenThread;
import org.apache.lucene.search.ReferenceManager;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.tinylog.Logger;
import org.tinylog.configuration.Configuration;
import org.tinylog.core.LogEntry;
import org.tinylog.core.LogEntryValue;
import org.tinylog.writers.Writer;
import org.zeroturnaround.exec.ProcessExecutor;
import org.zeroturnaround.exec.stream.LogOutputStream;
import zipkin2.reporter.AsyncReporter;
import zipkin2.reporter.BytesEncoder;
import zipkin2.reporter.BytesMessageSender;
import zipkin2.reporter.Encoding;

/** Lucene, tinylog, Zipkin's reporter and zt-exec. */
public final class WritersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Lucene merges segments", FirstUse.oneByOne(WritersCatalogue::merges));
    scenarios.add("Lucene reopens searchers", FirstUse.oneByOne(WritersCatalogue::reopens));
    scenarios.add(
        "tinylog writes on its thread",
        FirstUse.queued(
            (stage, witness) -> {
              WitnessWriter.WITNESS.set(witness);
              Configuration.replace(
                  Map.of("writingthread", "true", "writer", WitnessWriter.class.getName()));
              return Logger::warn;
            }));
    scenarios.add(
        "Zipkin reports in the background",
        FirstUse.queued((stage, witness) -> reporter(stage, 20, witness::see)::report));
    scenarios.add(
        "Zipkin flushes in place, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              AtomicReference<Probe> sending = new AtomicReference<>();
              Supplier<AsyncReporter<String>> reporter =
                  stage.lazy(() -> reporter(stage, 0, span -> sending.get().run()));
              return turn -> {
                sending.set(turn.probe(2));
                reporter.get().report("own");
                turn.asOther(other -> reporter.get().report("another's"));
                reporter.get().flush();
              };
            }));
    scenarios.add(
        "zt-exec pumps a process's output",
        FirstUse.oneByOne(
            (stage, witness) ->
                message ->
                    new ProcessExecutor("echo", message)
                        .timeout(1, TimeUnit.MINUTES)
                        .redirectOutput(
                            new LogOutputStream() {
                              @Override
                              protected void processLine(String line) {
                                witness.see(line);
                              }
                            })
                        .execute()));
  }

  private static Sender merges(Stage stage, Witness witness) throws IOException {
    IndexWriterConfig settings =
        new IndexWriterConfig()
            .setMergeScheduler(
                new ConcurrentMergeScheduler() {
                  @Override
                  protected void doMerge(MergeSource source, MergePolicy.OneMerge merge)
                      throws IOException {
                    witness.seeLatest();
                    super.doMerge(source, merge);
                  }
                });
    settings.setMaxFullFlushMergeWaitMillis(0);
    IndexWriter index = stage.closing(new IndexWriter(new ByteBuffersDirectory(), settings));
    return message -> {
      for (int segment = 0; segment < 2; segment++) {
        index.addDocument(new Document());
        index.flush();
      }
      index.forceMerge(1);
      // A merge thread that is still ending could take the next merge, which would be chance.
      ((ConcurrentMergeScheduler) settings.getMergeScheduler()).sync();
    };
  }

  private static Sender reopens(Stage stage, Witness witness) throws IOException {
    IndexWriter index =
        stage.closing(new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig()));
    SearcherManager searchers = stage.closing(new SearcherManager(index, null));
    searchers.addListener(
        new ReferenceManager.RefreshListener() {
          @Override
          public void beforeRefresh() {
            witness.seeLatest();
          }

          @Override
          public void afterRefresh(boolean changed) {}
        });
    var reopener =
        stage.closing(new ControlledRealTimeReopenThread<>(index, searchers, 0.05, 0.01));
    reopener.start();
    return message -> reopener.waitForGeneration(index.addDocument(new Document()));
  }

  /** tinylog makes it from its name. */
  public static final class WitnessWriter implements Writer {
    private static final AtomicReference<Witness> WITNESS = new AtomicReference<>();

    public WitnessWriter(Map<String, String> settings) {}

    @Override
    public Collection<LogEntryValue> getRequiredLogEntryValues() {
      return Set.of(LogEntryValue.MESSAGE);
    }

    @Override
    public void write(LogEntry entry) {
      WITNESS.get().see(entry.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  /** A timeout of zero means that only {@code flush} sends. */
  private static AsyncReporter<String> reporter(
      Stage stage, int timeoutMillis, Consumer<String> spans) {
    BytesMessageSender sender =
        new BytesMessageSender.Base(Encoding.JSON) {
          @Override
          public int messageMaxBytes() {
            return 1000;
          }

          @Override
          public void send(List<byte[]> batch) {
            batch.forEach(span -> spans.accept(new String(span, UTF_8)));
          }

          @Override
          public void close() {}
        };
    BytesEncoder<String> encoder =
        new BytesEncoder<>() {
          @Override
          public Encoding encoding() {
            return Encoding.JSON;
          }

          @Override
          public int sizeInBytes(String span) {
            return encode(span).length;
          }

          @Override
          public byte[] encode(String span) {
            return span.getBytes(UTF_8);
          }
        };
    return stage.closing(
        AsyncReporter.builder(sender)
            .messageTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
            .build(encoder));
  }
}
