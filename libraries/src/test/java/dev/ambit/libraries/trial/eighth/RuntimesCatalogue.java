package dev.ambit.libraries.trial.eighth;

import com.twitter.concurrent.AsyncSemaphore;
import com.twitter.util.FuturePool;
import com.twitter.util.FuturePools;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.testing.Jdk;
import java.util.List;
import java.util.concurrent.Executors;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;
import zio.Unsafe;
import zio.ZIO;

/** Jython, Twitter's Util and ZIO. */
public final class RuntimesCatalogue implements Catalogue {
  private static final String WORKER =
      """
      import threading, Queue
      messages = Queue.Queue()
      def work():
          for message in iter(messages.get, None):
              witness.see(message)
      worker = threading.Thread(target=work)
      worker.daemon = True
      worker.start()
      send = messages.put
      """;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Jython's thread serves a queue", FirstUse.queued(RuntimesCatalogue::jython));
    scenarios.add(
        "Twitter's future pool works behind a semaphore",
        FirstUse.queued(RuntimesCatalogue::twitter));
    scenarios.add("ZIO runs a fiber that yields", FirstUse.queued(RuntimesCatalogue::zio));
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dpython.import.site=false", "-Dpython.cachedir.skip=true");
  }

  private static Sender jython(Stage stage, Witness witness) {
    var python = new PythonInterpreter();
    python.set("witness", witness);
    python.exec(WORKER);
    PyObject send = python.get("send");
    stage.atEnd(() -> send.__call__(Py.None));
    return message -> send.__call__(Py.newString(message));
  }

  private static Sender twitter(Stage stage, Witness witness) {
    FuturePool pool = FuturePools.newFuturePool(stage.executor(Executors.newCachedThreadPool()));
    var semaphore = new AsyncSemaphore(1);
    return message -> semaphore.acquireAndRun(() -> pool.apply(() -> seen(witness, message)));
  }

  private static Sender zio(Stage stage, Witness witness) throws ReflectiveOperationException {
    // Its name is a keyword in Java.
    @SuppressWarnings("unchecked")
    var runtime = (zio.Runtime<Object>) zio.Runtime.class.getMethod("default").invoke(null);
    return message -> {
      var effect = ZIO.yieldNow("").map(unit -> seen(witness, message), "");
      Unsafe.unsafe(unsafe -> runtime.unsafe().fork(effect, "", unsafe));
    };
  }

  private static boolean seen(Witness witness, String message) {
    witness.see(message);
    return true;
  }
}
