<configuration>
  <!-- For the test's own JVM, which holds the Kafka broker. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{20} %msg%n</pattern>
    </encoder>
  </appender>
  <root level="error">
    <appender-ref ref="console"/>
  </root>
</configuration>
