package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ambit.Operation;
import dev.ambit.Scope;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A servlet is everyone's, so its {@code init} is no part of the request that first reaches it. */
class LazyServletTest {
  @TempDir Path directory;

  /** Made by the container, which initialises a servlet at once if it is given an instance. */
  @SuppressWarnings("serial")
  public static final class Lazy extends HttpServlet {
    private String initialisedIn;

    @Override
    public void init() {
      initialisedIn = where();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print("init in " + initialisedIn + ", service in " + where());
    }

    private static String where() {
      return Operation.getCurrent().map(Operation::name).orElse("the root");
    }
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.web.OnEachContainer#containers")
  void isInitialisedInTheRoot(String container) throws Exception {
    assertThat(answers(container, TestServer::installFilter, "/forward", "/include"))
        .containsExactly(
            "init in the root, service in GET /forward",
            "init in the root, service in GET /include");
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.web.OnEachContainer#containers")
  void aForwardKeepsTheScopeIfTheFilterIsNotMappedToIt(String container) throws Exception {
    Consumer<ServletContext> forRequestsOnly =
        context ->
            context
                .addFilter("ambit", new ScopeFilter())
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");

    assertThat(answers(container, forRequestsOnly, "/forward"))
        .singleElement()
        .asString()
        .endsWith("service in GET /forward");
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.web.OnEachContainer#containers")
  void isInitialisedInTheRootForAContextsDispatcherUnderTheAgent(String container)
      throws Exception {
    assumeTrue(Scope.isAgentActive());

    assertThat(answers(container, TestServer::installFilter, "/context"))
        .containsExactly("init in the root, service in GET /context");
  }

  private List<String> answers(String container, Consumer<ServletContext> filter, String... paths)
      throws Exception {
    Consumer<ServletContext> servlets =
        context ->
            List.of(paths)
                .forEach(path -> context.addServlet(path, Lazy.class).addMapping("/lazy" + path));
    TestServer server = TestServer.start(container, directory, false, filter.andThen(servlets));
    try {
      server.route(
          "/forward",
          (request, response) ->
              request.getRequestDispatcher("/lazy/forward").forward(request, response));
      server.route(
          "/include",
          (request, response) ->
              request.getRequestDispatcher("/lazy/include").include(request, response));
      server.route(
          "/context",
          (request, response) ->
              request
                  .getServletContext()
                  .getRequestDispatcher("/lazy/context")
                  .forward(request, response));
      String[] answers = new String[paths.length];
      for (int i = 0; i < paths.length; i++) {
        try (InputStream answer = server.uri(paths[i]).toURL().openStream()) {
          answers[i] = new String(answer.readAllBytes(), UTF_8);
        }
      }
      return List.of(answers);
    } finally {
      server.stop();
    }
  }
}
