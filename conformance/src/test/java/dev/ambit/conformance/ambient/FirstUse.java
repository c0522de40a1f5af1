package dev.ambit.conformance.ambient;

import static dev.ambit.conformance.ambient.RootRecorded.isolated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.security.KeyStore;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ForkJoinPool;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.xml.xpath.XPathFactory;

/** Programs for what happens once in a JVM: the first scope, and the first use of a cache. */
final class FirstUse {
  private FirstUse() {}

  /** The root has set things, and a logger has kept a plain stream, before there is any scope. */
  static final class AfterTheRoot {
    public static void main(String[] arguments) {
      Locale.setDefault(Locale.ITALY);
      ZoneCases.set("Europe/Oslo");
      Recording console = Recording.asErr();
      PrintStream kept = System.err;
      ConsoleHandler handler = new ConsoleHandler();
      RunnersStream runner = new RunnersStream();
      System.setOut(runner);

      Scope first = new Scope();
      assertThat(System.err).as("untouched until something isolates").isSameAs(console.stream);
      Locale.setDefault(Locale.FRANCE);
      ZoneCases.set("Asia/Tokyo");
      assertThat(first.<Locale, RuntimeException>call(Locale::getDefault)).isEqualTo(Locale.ITALY);
      assertThat(first.call(ZoneCases::zone)).isEqualTo("Europe/Oslo");

      isolated(
          () -> {
            Recording tee = new Recording(kept::writeBytes);
            System.setErr(tee.stream);
            handler.publish(new LogRecord(Level.INFO, "logged"));
            kept.printf("%d", 1).println(2L);
            System.setErr(kept);
            kept.print("restored");
            assertThat(tee.text()).containsOnlyOnce("logged").endsWith("12\n");
            assertThat(console.text()).isEqualTo(tee.text() + "restored");
          });

      assertThat(Ambient.captureOutput(() -> runner.print("captured"))).isEqualTo("captured");
      isolated(() -> System.out.print("passed "));
      runner.print("direct");
      assertThat(runner.text.toString()).isEqualTo("passed direct");
    }
  }

  /** As test runners' streams do, this takes text before {@code PrintStream} sees it. */
  private static final class RunnersStream extends PrintStream {
    final StringBuilder text = new StringBuilder();

    RunnersStream() {
      super(OutputStream.nullOutputStream());
    }

    @Override
    public void print(String more) {
      text.append(more);
    }
  }

  /** A scope with odd settings is the first to use everything. Run with an English locale. */
  static final class BeforeTheRoot {
    private static final List<String> HOOKED_AS_THEY_LOAD =
        List.of(
            "java.util.prefs.FileSystemPreferences",
            "java.lang.management.ManagementFactory",
            "java.sql.DriverManager",
            "jdk.internal.logger.LoggerFinderLoader",
            "javax.security.auth.login.Configuration",
            "sun.security.krb5.Config",
            "sun.security.krb5.internal.ktab.KeyTab",
            "sun.net.www.http.HttpCapture",
            "sun.net.www.http.KeepAliveCache",
            "sun.net.ftp.FtpClientProvider",
            "com.sun.net.httpserver.spi.HttpServerProvider",
            "com.sun.org.apache.xerces.internal.dom.DOMMessageFormatter",
            "com.sun.org.apache.xalan.internal.res.XSLMessages",
            "com.sun.org.apache.xml.internal.res.XMLMessages",
            "jdk.xml.internal.SecuritySupport");

    public static void main(String[] arguments) throws Exception {
      Scope follower = new Scope();
      try (Scope.Entry entry = new Scope().enter()) {
        Ambient.isolate();
        System.setProperty("user.timezone", "Pacific/Fiji");
        System.setProperty("user.language.format", "fi");
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "77");
        System.setProperty("java.util.logging.config.file", "absent");
        System.setProperty("java.util.logging.SimpleFormatter.format", "scoped");
        System.setProperty("javax.net.ssl.sessionCacheSize", "77");
        System.setProperty("jdk.tls.client.protocols", "TLSv1.2");
        assertThat(ZoneCases.zone()).isNotEqualTo("Pacific/Fiji");
        assertThat(Locale.getDefault(Locale.Category.FORMAT).getLanguage()).isEqualTo("en");
        Locale.setDefault(Locale.GERMANY);
        checkCaches();
      }
      checkCaches();

      Locale.setDefault(Locale.FRANCE);
      ZoneCases.set("Asia/Tokyo");
      assertThat(follower.<Locale, RuntimeException>call(Locale::getDefault))
          .isEqualTo(Locale.FRANCE);
      assertThat(follower.call(ZoneCases::zone)).isEqualTo("Asia/Tokyo");

      // A hook that does not fit this JDK warns on standard error, which the test checks.
      TrustManagerFactory.getInstance("PKIX").init((KeyStore) null);
      for (String name : HOOKED_AS_THEY_LOAD) {
        load(name);
      }
      if (Runtime.version().feature() >= 25) {
        load("java.lang.IO");
        load("jdk.xml.internal.JdkXmlConfig");
      }
    }

    private static void load(String name) throws ClassNotFoundException {
      if (!name.contains("FileSystem") || File.separatorChar == '/') {
        // Listing the methods verifies the class.
        Class<?> type = Class.forName(name, false, ClassLoader.getPlatformClassLoader());
        assertThat(type.getDeclaredMethods()).isNotEmpty();
      }
    }

    private static void checkCaches() throws Exception {
      assertThat(DateTimeFormatter.RFC_1123_DATE_TIME.getLocale().getLanguage()).isEqualTo("en");
      assertThat(ForkJoinPool.getCommonPoolParallelism()).isNotEqualTo(77);
      SSLContext tls = SSLContext.getDefault();
      assertThat(tls.getClientSessionContext().getSessionCacheSize()).isNotEqualTo(77);
      assertThat(tls.getDefaultSSLParameters().getProtocols()).contains("TLSv1.3");
      Formatter format = Logger.getLogger("").getHandlers()[0].getFormatter();
      assertThat(format.format(new LogRecord(Level.INFO, "message"))).contains("message");
      assertThat(catchThrowable(() -> XPathFactory.newInstance().newXPath().compile("a b")))
          .hasMessageContaining("illegal tokens");
    }
  }
}
