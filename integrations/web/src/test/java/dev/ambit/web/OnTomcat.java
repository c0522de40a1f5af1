package dev.ambit.web;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletContext;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.util.ServerInfo;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

final class OnTomcat extends TestServer {
  private static final Logger LOG = Logger.getLogger("org.apache");

  private final Tomcat tomcat = new Tomcat();

  @Override
  void listen(Path home, Consumer<ServletContext> setUp) throws Exception {
    assertThat(ServerInfo.getServerNumber())
        .startsWith(System.getProperty("tomcat.expected", "11."));
    LOG.setLevel(Level.OFF);
    LOG.setUseParentHandlers(false);
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setMaxPostSize(BODY_LIMIT);
    tomcat.getConnector().setDiscardFacades(!reusesRequests);
    ErrorReportValve withoutStacks = new ErrorReportValve();
    withoutStacks.setShowReport(false);
    tomcat.getHost().getPipeline().addValve(withoutStacks);
    StandardContext context = (StandardContext) tomcat.addContext("", files.toString());
    // Tomcat counts the async requests that it dropped as running, and would wait for them.
    // It calls wait(delay / 20), which for a delay under 20 waits for ever.
    context.setUnloadDelay(20);
    context.setWorkDir(temporary.toString());
    Tomcat.addServlet(context, "static", new DefaultServlet()).addMapping("/static/*");
    context.addServletContainerInitializer((classes, started) -> setUp.accept(started), null);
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
