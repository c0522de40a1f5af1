package dev.ambit.web;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A real container on loopback. Statuses 500 and 418 have the error page {@code /error}, and others
 * have none. The container's own servlet serves {@code /static/small.txt} and {@code large.txt}.
 */
abstract class TestServer {
  static final int BODY_LIMIT = 20_000;

  interface Handler {
    void handle(HttpServletRequest request, HttpServletResponse response) throws Exception;
  }

  private final Map<String, Handler> routes = new ConcurrentHashMap<>();
  int port;

  /** Where the container, and so Ambit, keeps uploads. */
  Path temporary;

  Path files;

  /** Whether Tomcat hands out the same object again, so that a stale read sees another client. */
  boolean reusesRequests;

  static TestServer start(String kind, Path directory) throws Exception {
    return start(kind, directory, true, TestServer::installFilter);
  }

  /** Starts a server that has the filter only if the given set-up installs it. */
  static TestServer start(
      String kind, Path directory, boolean reusesRequests, Consumer<ServletContext> setUp)
      throws Exception {
    TestServer server =
        switch (kind) {
          case "jetty" -> new OnJetty();
          case "tomcat" -> new OnTomcat();
          case "undertow" -> new OnUndertow();
          default -> throw new IllegalArgumentException(kind);
        };
    server.reusesRequests = reusesRequests;
    Path home = Files.createTempDirectory(directory, kind);
    server.temporary = Files.createDirectory(home.resolve("temporary"));
    server.files = home.resolve("files");
    // The containers disagree on whether the servlet's own path is part of a file's.
    for (Path parent : new Path[] {server.files, server.files.resolve("static")}) {
      Files.createDirectory(parent);
      writeFile(parent.resolve("small.txt"), 10);
      writeFile(parent.resolve("large.txt"), 6_000);
    }
    server.listen(home, setUp.andThen(server::addRoutes));
    return server;
  }

  private static void writeFile(Path file, int lines) throws IOException {
    Files.writeString(file, "123456789\n".repeat(lines));
    Files.setLastModifiedTime(file, FileTime.fromMillis(1_700_000_000_000L));
  }

  static void installFilter(ServletContext context) {
    ScopeFilter.install(context);
  }

  abstract void listen(Path home, Consumer<ServletContext> setUp) throws Exception;

  abstract void stop() throws Exception;

  final void route(String path, Handler handler) {
    routes.put(path, handler);
  }

  final void clearRoutes() {
    routes.clear();
  }

  final URI uri(String target) {
    return URI.create("http://127.0.0.1:" + port + target);
  }

  private void addRoutes(ServletContext context) {
    ServletRegistration.Dynamic servlet = context.addServlet("routes", new Router(routes));
    servlet.setAsyncSupported(true);
    servlet.setMultipartConfig(
        new MultipartConfigElement(temporary.toString(), BODY_LIMIT, BODY_LIMIT, 100));
    servlet.addMapping("/*");
  }

  @SuppressWarnings("serial")
  private static final class Router extends HttpServlet {
    private final Map<String, Handler> routes;

    Router(Map<String, Handler> routes) {
      this.routes = routes;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) {
      Object included = request.getAttribute("jakarta.servlet.include.path_info");
      Handler handler = routes.get(included == null ? request.getPathInfo() : (String) included);
      if (handler != null) {
        Router.<RuntimeException>callAsKotlinWould(handler, request, response);
      }
    }

    /** Lets even an undeclared checked exception reach the container. */
    @SuppressWarnings("unchecked")
    private static <X extends Exception> void callAsKotlinWould(
        Handler handler, HttpServletRequest request, HttpServletResponse response) throws X {
      try {
        handler.handle(request, response);
      } catch (Exception e) {
        throw (X) e;
      }
    }
  }
}
