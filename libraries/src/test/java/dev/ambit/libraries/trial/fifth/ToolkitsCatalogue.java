package dev.ambit.libraries.trial.fifth;

import static java.nio.charset.StandardCharsets.UTF_8;

import clojure.java.api.Clojure;
import clojure.lang.AFn;
import clojure.lang.IFn;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.EmptyParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.ParsingReader;
import org.awaitility.Awaitility;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.lib.EmptyProgressMonitor;
import org.htmlunit.MockWebConnection;
import org.htmlunit.WebClient;
import org.htmlunit.html.HtmlPage;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestResult;
import org.testng.TestNG;
import org.testng.xml.XmlSuite;
import org.xml.sax.ContentHandler;
import org.xml.sax.SAXException;

/** Awaitility, Clojure, HtmlUnit, JGit, JLine, TestNG and Tika. */
public final class ToolkitsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Awaitility polls, as the caller",
        OwnWork.onEachKindOfThread(ToolkitsCatalogue::awaitility));
    scenarios.add("Clojure's agent runs actions", FirstUse.queued(ToolkitsCatalogue::clojure));
    scenarios.add("HtmlUnit runs a page's timers", FirstUse.oneByOne(ToolkitsCatalogue::htmlUnit));
    scenarios.add(
        "JGit clones, as the caller", OwnWork.onEachKindOfThread(ToolkitsCatalogue::jgit));
    scenarios.add("JLine raises signals", FirstUse.oneByOne(ToolkitsCatalogue::jline));
    scenarios.add(
        "TestNG runs tests in parallel, as the caller",
        OwnWork.onEachKindOfThread(ToolkitsCatalogue::testNg));
    scenarios.add(
        "Tika parses behind a reader, as the caller",
        OwnWork.onEachKindOfThread(ToolkitsCatalogue::tika));
  }

  private static Script awaitility(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      AtomicInteger polls = new AtomicInteger();
      Awaitility.await()
          .dontCatchUncaughtExceptions()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> probe.pass(polls.incrementAndGet() == 3));
    };
  }

  private static Sender clojure(Stage stage, Witness witness) {
    Object agent = Clojure.var("clojure.core", "agent").invoke("");
    stage.atEnd(Clojure.var("clojure.core", "shutdown-agents")::invoke);
    IFn action =
        new AFn() {
          @Override
          public Object invoke(Object state, Object message) {
            witness.see((String) message);
            return message;
          }
        };
    return message -> Clojure.var("clojure.core", "send").invoke(agent, action, message);
  }

  private static Sender htmlUnit(Stage stage, Witness witness) throws IOException {
    WebClient browser = stage.closing(new WebClient());
    MockWebConnection web = new MockWebConnection();
    web.setDefaultResponse("<html><body></body></html>");
    browser.setWebConnection(web);
    browser.setAlertHandler((page, message) -> witness.see(message));
    HtmlPage page = browser.getPage("http://" + Loopback.HOST + "/");
    return message ->
        page.executeJavaScript("setTimeout(function() { alert('" + message + "'); }, 1)");
  }

  private static Script jgit(Stage stage) throws Exception {
    Path origin = Scratch.directory(stage);
    try (Git git = Git.init().setDirectory(origin.toFile()).call()) {
      git.commit()
          .setAuthor("trial", "")
          .setCommitter("trial", "")
          .setSign(false)
          .setMessage("trial")
          .call();
    }
    return turn -> {
      Probe probe = turn.probe();
      Git.cloneRepository()
          .setURI(origin.toUri().toString())
          .setDirectory(Scratch.directory(stage).toFile())
          .setProgressMonitor(
              new EmptyProgressMonitor() {
                @Override
                public void beginTask(String title, int work) {
                  probe.run();
                }
              })
          .call()
          .close();
    };
  }

  private static Sender jline(Stage stage, Witness witness) throws IOException {
    Pipe keys = Pipe.open();
    stage.closing(keys.source());
    Terminal terminal =
        stage.closing(
            new ExternalTerminal(
                "trial",
                "ansi",
                Channels.newInputStream(keys.source()),
                OutputStream.nullOutputStream(),
                UTF_8));
    stage.closing(keys.sink());
    terminal.handle(Terminal.Signal.INT, signal -> witness.seeLatest());
    byte interrupt = (byte) terminal.getAttributes().getControlChar(Attributes.ControlChar.VINTR);
    return message -> keys.sink().write(ByteBuffer.wrap(new byte[] {interrupt}));
  }

  private static Script testNg(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      TestNG runner = new TestNG(false);
      runner.setVerbose(0);
      runner.setTestClasses(new Class<?>[] {Steps.class});
      runner.setParallel(XmlSuite.ParallelMode.METHODS);
      runner.setThreadCount(2);
      runner.addListener(
          new IInvokedMethodListener() {
            @Override
            public void beforeInvocation(IInvokedMethod method, ITestResult result) {
              probe.run();
            }
          });
      runner.run();
    };
  }

  /** What TestNG runs. */
  public static final class Steps {
    @org.testng.annotations.Test
    public void first() {}

    @org.testng.annotations.Test
    public void second() {}

    @org.testng.annotations.Test
    public void third() {}
  }

  private static Script tika(Stage stage) {
    return turn -> {
      Probe probe = turn.probe(3);
      @SuppressWarnings("serial") // It is never serialised.
      Parser parser =
          new EmptyParser() {
            @Override
            public void parse(
                InputStream document,
                ContentHandler handler,
                Metadata metadata,
                ParseContext context)
                throws SAXException {
              for (int page = 0; page < 3; page++) {
                probe.run();
                super.parse(document, handler, metadata, context);
              }
            }
          };
      try (Reader text =
          new ParsingReader(
              parser, InputStream.nullInputStream(), new Metadata(), new ParseContext())) {
        text.transferTo(Writer.nullWriter());
      }
    };
  }
}
