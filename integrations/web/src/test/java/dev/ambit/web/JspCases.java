package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletContext;
import jakarta.servlet.jsp.JspFactory;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.jasper.runtime.JspFactoryImpl;
import org.apache.jasper.servlet.JspServlet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs the agent. Jetty's and Undertow's pages are run by the same class of Jasper's. */
class JspCases {
  private static final String PAGE =
      """
      <%@ page session="false" import="dev.ambit.Operation" %>
      <%!
        String initialisedIn;

        public void jspInit() {
          initialisedIn = where();
        }

        String where() {
          return Operation.getCurrent().map(Operation::name).orElse("the root");
        }
      %>
      init in <%= initialisedIn %>, service in <%= where() %>
      """;

  @Test
  void aPageIsInitialisedInTheRoot(@TempDir Path directory) throws Exception {
    TestServer server = TestServer.start("tomcat", directory, false, JspCases::setUp);
    try {
      Files.writeString(server.files.resolve("page.jsp"), PAGE);
      try (InputStream answer = server.uri("/page.jsp").toURL().openStream()) {
        assertThat(new String(answer.readAllBytes(), UTF_8).strip())
            .isEqualTo("init in the root, service in GET /page.jsp");
      }
    } finally {
      server.stop();
    }
  }

  private static void setUp(ServletContext context) {
    TestServer.installFilter(context);
    JspFactory.setDefaultFactory(new JspFactoryImpl());
    context.addServlet("jsp", JspServlet.class).addMapping("/page.jsp");
  }
}
