package dev.ambit.agent.ambient;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;

/**
 * The JDK's methods that fill a process-wide cache on first use, from the default locale or from
 * system properties. Like static initialisers, they run in the root. Caches that are keyed by what
 * they were made from, as those of {@code Formatter} and {@code ResourceBundle} are, need nothing.
 */
final class LazyCacheHooks extends Table {
  private static final String APACHE = "com/sun/org/apache/";

  LazyCacheHooks() {
    shared(
        "java/util/logging/LogManager", "ensureLogManagerInitialized", "initializeGlobalHandlers");
    shared("jdk/internal/logger/LoggerFinderLoader", "service");
    // No agent is shown a hidden class, so its initialiser can be reached only from its definer.
    Operand file = callArgument(3);
    Action guard =
        call(
            AmbientState.class, "guarded", callArgument(0), file, callArgument(5), callArgument(6));
    shared("java/lang/invoke/MethodHandles$Lookup$ClassDefiner", "defineClass")
        .beforeCall("JavaLangAccess.defineClass", guard.into(file));
    shared("java/util/prefs/FileSystemPreferences", "getUserRoot", "getSystemRoot");
    shared("java/lang/management/ManagementFactory", "getPlatformMBeanServer");
    shared("java/sql/DriverManager", "ensureDriversInitialized");

    shared("javax/net/ssl/SSLContext", "getDefault");
    shared("javax/security/auth/login/Configuration", "getConfiguration");
    shared("sun/security/krb5/Config", "getInstance");
    shared("sun/security/krb5/internal/ktab/KeyTab", "getDefaultTabName");
    optional("the trust store").otherwise("isolated scopes may get each other's");
    in("sun/security/ssl/TrustStoreManager")
        .method("getTrustedCerts", "getTrustedKeyStore")
        .onEntry(call(Isolation.class, "lockTrustStore"))
        .onExit(call(Isolation.class, "unlockTrustStore"));

    shared("sun/net/www/http/HttpCapture", "init");
    shared("sun/net/www/http/KeepAliveCache", "getMaxConnections");
    shared("sun/net/ftp/FtpClientProvider", "provider");
    shared("com/sun/net/httpserver/spi/HttpServerProvider", "provider");

    shared(APACHE + "xerces/internal/dom/DOMMessageFormatter", "init");
    shared(APACHE + "xalan/internal/res/XSLMessages", "createMessage", "createWarning");
    shared(APACHE + "xml/internal/res/XMLMessages", "createXMLMessage");
    shared(APACHE + "xpath/internal/res/XPATHMessages", "createXPATHMessage", "createXPATHWarning");
    if (JDK >= 25) {
      shared("jdk/xml/internal/JdkXmlConfig", "getInstance");
      shared("java/lang/IO", "reader");
    } else if (JDK >= 21) {
      shared("jdk/xml/internal/SecuritySupport", "readConfig");
    }
  }

  private ClassHooks shared(String className, String... methods) {
    optional(className.replace('/', '.')).otherwise("all its methods run in the root");
    return in(className).sharedUnheard(methods);
  }
}
