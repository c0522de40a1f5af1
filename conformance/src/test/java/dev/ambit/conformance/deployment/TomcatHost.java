package dev.ambit.conformance.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.loader.WebappClassLoaderBase;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.ValveBase;

/** A Tomcat that starts each request's operation with its own core, for WARs that have theirs. */
final class TomcatHost {
  private final Tomcat tomcat = new Tomcat();
  private final ExecutorService pool = Executors.newFixedThreadPool(1);

  private TomcatHost() {}

  /** Takes a working directory and the WAR. */
  public static void main(String[] arguments) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    TomcatHost host = new TomcatHost();
    try {
      host.start(Path.of(arguments[0]));
      WeakReference<ClassLoader> first = host.deploy("/first", arguments[1]);
      host.deploy("/second", arguments[1]);
      host.get("/first");
      host.get("/second");
      host.tomcat.getHost().removeChild(host.tomcat.getHost().findChild("/first"));
      Gc.awaitCollected(first);
      System.out.println("first loader freed");
      host.get("/second");
    } finally {
      host.pool.shutdown();
      host.tomcat.stop();
      host.tomcat.destroy();
    }
  }

  private void start(Path base) throws Exception {
    Files.createDirectories(base.resolve("webapps"));
    tomcat.setBaseDir(base.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.setAddDefaultWebXmlToWebapp(false);
    // A worker that a request made would keep that application's loader, with or without Ambit.
    pool.submit(() -> {}).get();
    tomcat.getHost().getPipeline().addValve(new OperationValve());
    tomcat.start();
  }

  private WeakReference<ClassLoader> deploy(String path, String war) {
    StandardContext context = (StandardContext) tomcat.addWebapp(path, war);
    // Tomcat's own leak repairs need --add-opens, and would hide a leak of Ambit's.
    context.setRenewThreadsWhenStoppingContext(false);
    var loader = (WebappClassLoaderBase) context.getLoader().getClassLoader();
    loader.setClearReferencesThreadLocals(false);
    loader.setClearReferencesRmiTargets(false);
    return new WeakReference<>(loader);
  }

  private void get(String path) throws IOException {
    URI address =
        URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path + "/who");
    try (InputStream answer = address.toURL().openStream()) {
      System.out.println(new String(answer.readAllBytes(), UTF_8));
    }
  }

  private final class OperationValve extends ValveBase {
    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      request.setAttribute("pool", pool);
      try (Operation operation = Operation.start(request.getRequestURI());
          Scope.Entry entry = operation.scope().enter()) {
        getNext().invoke(request, response);
      }
    }
  }
}
