package dev.ambit.web;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee11.servlet.ResourceServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

final class OnJetty extends TestServer {
  private final Server server = new Server();

  @Override
  void listen(Path home, Consumer<ServletContext> setUp) throws Exception {
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(200);
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.setTempDirectory(temporary.toFile());
    context.setMaxFormContentSize(BODY_LIMIT);
    context.setBaseResourceAsPath(files);
    context.addServlet(new ServletHolder("static", ResourceServlet.class), "/static/*");
    context.addEventListener(
        new ServletContextListener() {
          @Override
          public void contextInitialized(ServletContextEvent event) {
            setUp.accept(event.getServletContext());
          }
        });
    ErrorPageErrorHandler errors = new ErrorPageErrorHandler();
    errors.setShowStacks(false);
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
