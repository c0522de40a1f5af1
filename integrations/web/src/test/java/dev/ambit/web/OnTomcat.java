package dev.ambit.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.LoopbackTomcat;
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

  private LoopbackTomcat tomcat;

  @Override
  void listen(Path home, Consumer<ServletContext> setUp) throws Exception {
    assertThat(ServerInfo.getServerNumber())
        .startsWith(System.getProperty("tomcat.expected", "11."));
    LOG.setLevel(Level.OFF);
    LOG.setUseParentHandlers(false);
    tomcat = new LoopbackTomcat(home, files);
    tomcat.connector().setMaxPostSize(BODY_LIMIT);
    tomcat.connector().setDiscardFacades(!reusesRequests);
    ErrorReportValve withoutStacks = new ErrorReportValve();
    withoutStacks.setShowReport(false);
    StandardContext context = tomcat.context();
    context.getParent().getPipeline().addValve(withoutStacks);
    context.setWorkDir(temporary.toString());
    Tomcat.addServlet(context, "static", new DefaultServlet()).addMapping("/static/*");
    for (int status : new int[] {500, 418}) {
      ErrorPage page = new ErrorPage();
      page.setErrorCode(status);
      page.setLocation("/error");
      context.addErrorPage(page);
    }
    port = tomcat.start(setUp);
  }

  @Override
  void stop() throws Exception {
    tomcat.close();
  }
}
