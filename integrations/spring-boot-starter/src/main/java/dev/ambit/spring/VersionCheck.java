package dev.ambit.spring;

import java.util.regex.Pattern;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Names the lowest version of a Boot or Logback that is too old. Every version of Boot runs this,
 * before it reads any of the starter's configuration.
 */
final class VersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final Pattern OLD_BOOT = Pattern.compile("([12]|3\\.[01])\\..*");

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    // As @ConditionalOnProperty reads it.
    if ("false".equalsIgnoreCase(context.getEnvironment().getProperty("ambit.enabled"))) {
      return;
    }
    requireRecent(SpringBootVersion.getVersion());
    ClassLoader loader = context.getClassLoader();
    if (ClassUtils.isPresent("ch.qos.logback.classic.LoggerContext", loader)
        && !ClassUtils.isPresent("ch.qos.logback.classic.spi.ConfiguratorRank", loader)) {
      LogFactory.getLog(VersionCheck.class)
          .warn("Ambit cannot make the MDC follow hand-offs. It needs Logback 1.4.11 or later.");
    }
  }

  static void requireRecent(@Nullable String boot) {
    if (boot != null && OLD_BOOT.matcher(boot).matches()) {
      throw StartFailure.oldBoot(boot);
    }
  }
}
