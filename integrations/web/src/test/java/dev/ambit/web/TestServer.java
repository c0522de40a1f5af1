package dev.ambit.web;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.util.ServerInfo;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * A real container on loopback. The filter covers {@code /*}; statuses 500 and 418 have the error
 * page {@code /error}, and others have none.
 */
abstract class TestServer {
  static final int BODY_LIMIT = 100_000;

  interface Handler {
    void handle(HttpServletRequest request, HttpServletResponse response) throws Exception;
  }

  private final Map<String, Handler> routes = new ConcurrentHashMap<>();
  int port;

  static TestServer start(String kind, Path directory) throws Exception {
    return kind.equals("jetty") ? new OnJetty(directory) : new OnTomcat(directory);
  }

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

  final void configure(ServletContext context, Path directory) {
    ScopeFilter.install(context);
    ServletRegistration.Dynamic servlet = context.addServlet("routes", new Router(routes));
    servlet.setAsyncSupported(true);
    servlet.setMultipartConfig(
        new MultipartConfigElement(directory.toString(), BODY_LIMIT, BODY_LIMIT, 100));
    servlet.addMapping("/*");
  }

  @SuppressWarnings("serial")
  private static final class Router extends HttpServlet {
    private final Map<String, Handler> routes;

    Router(Map<String, Handler> routes) {
      this.routes = routes;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
      Object included = request.getAttribute("jakarta.servlet.include.path_info");
      Handler handler = routes.get(included == null ? request.getPathInfo() : (String) included);
      try {
        if (handler != null) {
          handler.handle(request, response);
        }
      } catch (IOException | ServletException | RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new ServletException(e);
      }
    }
  }

  private static final class OnJetty extends TestServer {
    private final Server server = new Server();

    OnJetty(Path directory) throws Exception {
      ServerConnector connector = new ServerConnector(server, 1, 1);
      connector.setHost("127.0.0.1");
      server.addConnector(connector);
      ServletContextHandler context = new ServletContextHandler();
      context.setTempDirectory(directory.toFile());
      context.setMaxFormContentSize(BODY_LIMIT);
      context.addEventListener(
          new ServletContextListener() {
            @Override
            public void contextInitialized(ServletContextEvent event) {
              configure(event.getServletContext(), directory);
            }
          });
      ErrorPageErrorHandler errors = new ErrorPageErrorHandler();
      errors.addErrorPage(500, "/error");
      errors.addErrorPage(418, "/error");
      context.setErrorHandler(errors);
      server.setHandler(context);
      server.start();
      port = connector.getLocalPort();
    }

    @Override
    void stop() throws Exception {
      server.stop();
    }
  }

  private static final class OnTomcat extends TestServer {
    private static final Logger LOG = Logger.getLogger("org.apache");

    private final Tomcat tomcat = new Tomcat();

    OnTomcat(Path directory) throws Exception {
      assertThat(ServerInfo.getServerNumber())
          .startsWith(System.getProperty("tomcat.expected", "11."));
      LOG.setLevel(Level.OFF);
      LOG.setUseParentHandlers(false);
      tomcat.setBaseDir(directory.toString());
      tomcat.setPort(0);
      tomcat.getConnector().setProperty("address", "127.0.0.1");
      tomcat.getConnector().setMaxPostSize(BODY_LIMIT);
      // The request object really is reused, so a stale read would see another client's data.
      tomcat.getConnector().setDiscardFacades(false);
      Context context = tomcat.addContext("", null);
      context.addServletContainerInitializer(
          (classes, started) -> configure(started, directory), null);
      for (int status : new int[] {500, 418}) {
        ErrorPage page = new ErrorPage();
        page.setErrorCode(status);
        page.setLocation("/error");
        context.addErrorPage(page);
      }
      tomcat.start();
      port = tomcat.getConnector().getLocalPort();
    }

    @Override
    void stop() throws Exception {
      tomcat.stop();
      tomcat.destroy();
    }
  }
}
