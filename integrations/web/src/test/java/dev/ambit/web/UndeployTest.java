package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.testing.Gc;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import jakarta.annotation.PostConstruct;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.WebResourceRoot.ResourceSetType;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.loader.WebappClassLoaderBase;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.StandardRoot;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A web application with its own copies of the core and of this module, in a lasting container. */
class UndeployTest {
  @ParameterizedTest(name = "with the agent: {0}")
  @ValueSource(booleans = {false, true})
  void freesTheApplicationsClassLoader(boolean agent, @TempDir Path directory) {
    Path tests = Jvm.locationOf(UndeployTest.class);
    Jvm jvm =
        Jvm.on(Jdk.current())
            .classPath(
                List.of(
                    tests,
                    Jvm.locationOf(Gc.class),
                    Jvm.locationOf(Tomcat.class),
                    Jvm.locationOf(PostConstruct.class)));

    Jvm.Result result =
        (agent ? jvm.withAgent() : jvm)
            .run(
                Host.class,
                directory.toString(),
                tests.toString(),
                Jvm.locationOf(Scope.class).toString(),
                Jvm.locationOf(ScopeFilter.class).toString());

    assertThat(result.requireQuietSuccess().out().lines())
        .containsExactly("ada ownCore=true", "loader freed");
  }

  /** Has no Ambit on its class path. Takes a directory, and then the application's class path. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws Exception {
      Logger.getLogger("").setLevel(Level.WARNING);
      Tomcat tomcat = new Tomcat();
      tomcat.setBaseDir(arguments[0]);
      tomcat.setPort(0);
      tomcat.getConnector().setProperty("address", "127.0.0.1");
      tomcat.getHost().setAutoDeploy(false);
      tomcat.start();
      try {
        Gc.awaitCollected(serveAndUndeploy(tomcat, arguments));
        System.out.println("loader freed");
      } finally {
        tomcat.stop();
        tomcat.destroy();
      }
    }

    private static WeakReference<ClassLoader> serveAndUndeploy(Tomcat tomcat, String[] arguments)
        throws IOException {
      StandardContext context = new StandardContext();
      context.setPath("");
      context.addLifecycleListener(new Tomcat.FixContextListener());
      context.setResources(new StandardRoot(context));
      for (int i = 1; i < arguments.length; i++) {
        context
            .getResources()
            .createWebResourceSet(ResourceSetType.PRE, "/WEB-INF/classes", arguments[i], null, "/");
      }
      context.addApplicationListener("dev.ambit.web.UndeployTest$Application");
      tomcat.getHost().addChild(context);
      // Tomcat's own leak repairs need --add-opens, and would hide a leak of Ambit's.
      var loader = (WebappClassLoaderBase) context.getLoader().getClassLoader();
      loader.setClearReferencesThreadLocals(false);
      loader.setClearReferencesRmiTargets(false);

      URI uri = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?n=ada");
      try (InputStream answer = uri.toURL().openStream()) {
        System.out.println(new String(answer.readAllBytes(), UTF_8));
      }
      tomcat.getHost().removeChild(context);
      return new WeakReference<>(loader);
    }
  }

  /** Uses each kind of state, on the thread that deploys it and on the container's workers. */
  @SuppressWarnings("serial")
  public static final class Application extends HttpServlet implements ServletContextListener {
    private static final ScopeLocal<Object> INHERITED = ScopeLocal.inheritable();
    private static final ScopeLocal<AutoCloseable> SERVICE = ScopeLocal.closing(() -> () -> {});
    private static final TaskLocal<Object> TAG = new TaskLocal<>();

    @Override
    public void contextInitialized(ServletContextEvent event) {
      INHERITED.set(this);
      ScopeFilter.install(event.getServletContext());
      var servlet = event.getServletContext().addServlet("application", this);
      servlet.setAsyncSupported(true);
      servlet.addMapping("/");
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      // The thread must still be in the operation after a collection.
      System.gc();
      TAG.set(List.of(SERVICE.get(), INHERITED.get()));
      boolean ownCore = Scope.class.getClassLoader() == getClass().getClassLoader();
      String name = RequestInput.getCurrent().query("n").orElseThrow();
      response.getWriter().print(name + " ownCore=" + ownCore);
      AsyncContext async = request.startAsync();
      async.start(async::complete);
    }
  }
}
