package dev.ambit.conformance.deployment;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Deploys WARs, with no connector, and prints what the passengers in each one see. */
final class WarCaller {
  private WarCaller() {}

  public static void main(String[] arguments) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(arguments[0]);
    tomcat.setAddDefaultWebXmlToWebapp(false);
    Files.createDirectories(Path.of(arguments[0], "webapps"));
    List<Context> contexts = new ArrayList<>();
    for (int i = 1; i < arguments.length; i++) {
      contexts.add(tomcat.addWebapp("/" + i, arguments[i]));
    }
    tomcat.start();
    for (Context context : contexts) {
      Class<?> passengers =
          context.getLoader().getClassLoader().loadClass("example.flights.Passengers");
      System.out.println(((Callable<?>) passengers.getConstructor().newInstance()).call());
    }
    tomcat.stop();
    tomcat.destroy();
  }
}
