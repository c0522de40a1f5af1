package dev.ambit.agent.audit;

import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.weave.Transformer;
import dev.ambit.engine.Host;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts the audit, gives each event to its detector, and writes their findings now and then. */
public final class Audit implements AuditCalls.Listener {
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int MOST_KINDS_OF_THREAD = 100;

  private static boolean started;

  private final LostValues values = new LostValues();
  private final StrayCallbacks callbacks = new StrayCallbacks();
  private final Map<String, Sites> defaults = new ConcurrentHashMap<>();
  private final Map<String, Finding> sharedThreads = new ConcurrentHashMap<>();
  private final Report report;

  private Audit(Report report) {
    this.report = report;
  }

  /** Starts auditing the classes that load from now on. Only the first call counts. */
  public static void start(Path file, Installer installer) {
    if (started) {
      return;
    }
    started = true;
    Audit audit = new Audit(new Report(file));
    audit.write();
    // Links the walk of a stack now, and not from inside a class loader or a lock.
    new Sites().addCaller();
    installer.install(List.of(), "audit/audit.rules");
    AuditCalls.connect(audit);
    installer.instrumentation.addTransformer(new Transformer(new AuditWeaver()), true);
    Runtime.getRuntime().addShutdownHook(new Thread(audit::write, "ambit-audit-end"));
    Thread writer = new Thread(audit::writeForEver, "ambit-audit");
    writer.setDaemon(true);
    writer.start();
  }

  @Override
  public void heard(AuditCalls.Event event, Object subject, @Nullable Object detail) {
    try {
      switch (event) {
        case NAMED -> values.named(subject, (String) Objects.requireNonNull(detail));
        case SET -> values.set(subject, detail);
        case READ -> values.read(subject, detail);
        case GIVEN -> callbacks.given(subject, (String) Objects.requireNonNull(detail));
        case CALLING -> callbacks.calling(subject);
        case DEFAULT -> {
          if (inScope()) {
            defaults.computeIfAbsent((String) subject, what -> new Sites()).addCaller();
          }
        }
      }
    } catch (RuntimeException | LinkageError e) {
      Transformer.warn("missed an event in its audit: " + e.getClass().getName());
    }
  }

  static boolean inScope() {
    return ScopeState.current() != ScopeState.ROOT;
  }

  /** A JVM that is killed runs no shutdown hook. */
  private void writeForEver() {
    while (true) {
      LockSupport.parkNanos(PERIOD_NANOS);
      boolean unused = Thread.interrupted();
      write();
    }
  }

  private synchronized void write() {
    Host.INSTANCE.sharedThreads().forEach(this::noteShared);
    List<Finding> findings = new ArrayList<>(values.findings());
    findings.addAll(callbacks.findings());
    findings.addAll(sharedThreads.values());
    defaults.forEach(
        (what, sites) ->
            findings.add(
                Finding.note(
                    "A scope set the default " + what + ", which other scopes do not see.",
                    sites.describe("set"))));
    try {
      report.write(findings);
    } catch (IOException e) {
      Transformer.warn("cannot write its audit: " + e);
    }
  }

  private void noteShared(Thread thread, String reason) {
    String kind = Log.quote(thread.getName().replaceAll("\\d+", "N"));
    if (sharedThreads.size() < MOST_KINDS_OF_THREAD && !thread.getName().startsWith("ambit-")) {
      String text = "The thread " + kind + " was given to the root: " + reason + ".";
      sharedThreads.putIfAbsent(text, Finding.note(text, List.of()));
    }
  }
}
