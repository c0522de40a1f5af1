package dev.ambit.testing;

import jakarta.servlet.ServletContext;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.jspecify.annotations.Nullable;

/** A Tomcat with one context, on a free loopback port. The test supplies Tomcat's jar. */
public final class LoopbackTomcat implements AutoCloseable {
  private final Tomcat tomcat = new Tomcat();
  private final StandardContext context;

  /** Takes Tomcat's own directory, and that of the context's files if it has any. */
  public LoopbackTomcat(Path home, @Nullable Path files) {
    tomcat.setBaseDir(home.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    context = (StandardContext) tomcat.addContext("", files == null ? null : files.toString());
    // Tomcat counts the async requests that it dropped as running, and would wait for them.
    // It calls wait(delay / 20), which for a delay under 20 waits for ever.
    context.setUnloadDelay(20);
  }

  public Connector connector() {
    return tomcat.getConnector();
  }

  public StandardContext context() {
    return context;
  }

  /** Starts, lets the caller add servlets and filters meanwhile, and returns the port. */
  public int start(Consumer<ServletContext> setUp) throws LifecycleException {
    context.addServletContainerInitializer((classes, started) -> setUp.accept(started), null);
    tomcat.start();
    return connector().getLocalPort();
  }

  @Override
  public void close() throws LifecycleException {
    tomcat.stop();
    tomcat.destroy();
  }
}
