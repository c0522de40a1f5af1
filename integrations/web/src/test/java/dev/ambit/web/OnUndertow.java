package dev.ambit.web;

import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.handlers.resource.PathResourceManager;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.ServletContainerInitializerInfo;
import io.undertow.servlet.api.ServletStackTraces;
import io.undertow.servlet.handlers.DefaultServlet;
import io.undertow.servlet.util.ImmediateInstanceFactory;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

final class OnUndertow extends TestServer {
  private static final Logger[] LOGS =
      Stream.of("io.undertow", "org.xnio", "org.jboss")
          .map(Logger::getLogger)
          .toArray(Logger[]::new);

  private DeploymentManager deployment;
  private Undertow server;

  @Override
  void listen(Path home, Consumer<ServletContext> setUp) throws Exception {
    Stream.of(LOGS).forEach(log -> log.setLevel(Level.OFF));
    ServletContainerInitializer initializer = (classes, started) -> setUp.accept(started);
    DeploymentInfo application =
        Servlets.deployment()
            .setDeploymentName("test")
            .setContextPath("")
            .setClassLoader(getClass().getClassLoader())
            .setTempDir(temporary)
            .setServletStackTraces(ServletStackTraces.NONE)
            .setResourceManager(new PathResourceManager(files))
            .addServlet(Servlets.servlet("static", DefaultServlet.class).addMapping("/static/*"))
            .addErrorPages(Servlets.errorPage("/error", 500), Servlets.errorPage("/error", 418))
            .addServletContainerInitializer(
                new ServletContainerInitializerInfo(
                    initializer.getClass(), new ImmediateInstanceFactory<>(initializer), Set.of()));
    deployment = Servlets.newContainer().addDeployment(application);
    deployment.deploy();
    server =
        Undertow.builder()
            .addHttpListener(0, "127.0.0.1")
            .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, (long) BODY_LIMIT)
            .setIoThreads(1)
            .setWorkerThreads(64)
            .setHandler(deployment.start())
            .build();
    server.start();
    port = ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort();
  }

  @Override
  void stop() throws Exception {
    server.stop();
    deployment.stop();
    deployment.undeploy();
  }
}
