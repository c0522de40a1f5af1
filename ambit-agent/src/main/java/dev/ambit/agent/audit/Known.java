package dev.ambit.agent.audit;

/**
 * The packages for which the audit suggests nothing. Ambit or one of its integrations already does
 * what is right for them, or their thread locals belong to their threads.
 */
final class Known {
  private static final String[] PACKAGES =
      """
      java. javax. jakarta. jdk. sun. com.sun. dev.ambit. kotlin. kotlinx. scala.
      org.springframework. com.google.inject. com.google.common. com.github.benmanes.
      org.apache.tomcat. org.apache.catalina. org.apache.coyote. org.eclipse.jetty. io.undertow.
      org.xnio. io.netty. io.vertx. io.grpc. okhttp3. org.apache.hc. org.apache.kafka.
      reactor. io.reactivex. io.smallrye.mutiny. com.alibaba.ttl.
      org.slf4j. ch.qos.logback. org.apache.logging. io.micrometer. io.opentelemetry.
      com.lmax.disruptor.
      org.hibernate. org.eclipse.persistence. org.apache.ibatis. org.mybatis. org.jooq. org.jdbi.
      org.jetbrains.exposed. io.ebean. com.arjuna. com.atomikos. bitronix. com.zaxxer. org.h2.
      org.postgresql. com.mysql.
      org.junit. org.mockito. org.assertj. net.bytebuddy. org.gradle. org.apache.maven. org.jacoco.
      """
          .replace('\n', ' ')
          .strip()
          .split(" ", 0);

  private Known() {}

  /** Takes a name with dots. */
  static boolean has(String className) {
    for (String prefix : PACKAGES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
