package dev.ambit.libraries.trial.seventh;

import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.ContextBase;
import ch.qos.logback.core.spi.DeferredProcessingAware;
import com.opencsv.bean.CsvBindByName;
import com.opencsv.bean.CsvToBeanBuilder;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import javax.script.Invocable;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import net.logstash.logback.appender.DelegatingAsyncDisruptorAppender;
import net.logstash.logback.appender.listener.AppenderListener;
import org.apache.tools.ant.Project;
import org.apache.tools.ant.Task;
import org.apache.tools.ant.taskdefs.Parallel;
import org.jctools.queues.MpscBlockingConsumerArrayQueue;
import org.jruby.embed.jsr223.JRubyEngineFactory;

/** Ant, JCTools, JRuby, Logstash's encoder and OpenCSV. */
public final class HelpersCatalogue implements Catalogue {
  private static final String RUBY_WORKER =
      """
      def start(witness)
        queue = Queue.new
        Thread.new do
          while message = queue.pop
            witness.see(message)
          end
        end
        queue
      end
      """;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Ant runs tasks in parallel, as the caller",
        OwnWork.onEachKindOfThread(HelpersCatalogue::ant));
    scenarios.add("JCTools feeds a consumer", FirstUse.queued(HelpersCatalogue::jcTools));
    scenarios.add("JRuby's thread takes from a queue", FirstUse.queued(HelpersCatalogue::ruby));
    scenarios.add(
        "Logstash's encoder appends asynchronously", FirstUse.queued(HelpersCatalogue::logstash));
    scenarios.add(
        "OpenCSV makes beans in parallel, as the caller",
        OwnWork.onEachKindOfThread(HelpersCatalogue::csv));
  }

  /** What Ant runs. */
  public static final class Step extends Task {
    private final Probe probe;

    Step(Probe probe) {
      this.probe = probe;
    }

    @Override
    public void execute() {
      probe.run();
    }
  }

  private static Script ant(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(4);
      Project project = new Project();
      Parallel parallel = new Parallel();
      parallel.setProject(project);
      parallel.setThreadCount(2);
      for (int i = 0; i < 4; i++) {
        Task task = new Step(probe);
        task.setProject(project);
        parallel.addTask(task);
      }
      parallel.execute();
    };
  }

  private static Sender jcTools(Stage stage, Witness witness) {
    var queue = new MpscBlockingConsumerArrayQueue<String>(16);
    Thread consumer =
        new Thread(
            () -> {
              try {
                while (true) {
                  witness.see(queue.take());
                }
              } catch (InterruptedException stopped) {
                // The scenario is over.
              }
            });
    consumer.start();
    stage.atEnd(consumer::interrupt);
    return queue::add;
  }

  /** JRuby gets a class loader of its own, since the class path has an older JNR than it needs. */
  private static Sender ruby(Stage stage, Witness witness) throws Exception {
    URL jar = JRubyEngineFactory.class.getProtectionDomain().getCodeSource().getLocation();
    var loader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    ScriptEngine engine = new ScriptEngineManager(loader).getEngineByName("jruby");
    engine.eval(RUBY_WORKER);
    Invocable ruby = (Invocable) engine;
    Object queue = ruby.invokeFunction("start", witness);
    stage.atEnd(() -> ruby.invokeMethod(queue, "close"));
    return message -> ruby.invokeMethod(queue, "push", message);
  }

  private record Line(String text) implements DeferredProcessingAware {
    @Override
    public void prepareForDeferredProcessing() {}
  }

  private static Sender logstash(Stage stage, Witness witness) {
    var context = new ContextBase();
    var target =
        new AppenderBase<Line>() {
          @Override
          protected void append(Line line) {
            witness.see(line.text());
          }
        };
    var appender = new DelegatingAsyncDisruptorAppender<Line, AppenderListener<Line>>() {};
    appender.setContext(context);
    appender.addAppender(target);
    appender.start();
    stage.atEnd(appender::stop);
    return message -> appender.doAppend(new Line(message));
  }

  /** What OpenCSV fills. */
  public static final class Row {
    @CsvBindByName public String name = "";
  }

  private static Script csv(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      List<Row> rows =
          new CsvToBeanBuilder<Row>(new StringReader("name\nAda\nBo\nCy\n"))
              .withType(Row.class)
              .withVerifier(row -> probe.pass(true))
              .build()
              .parse();
      stage.check(rows.size() == 3, "A row is missing");
    };
  }
}
