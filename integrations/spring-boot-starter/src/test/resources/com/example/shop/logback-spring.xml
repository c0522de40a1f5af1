<configuration>
  <springProperty name="application" source="spring.application.name"/>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>${application} %level %logger a=%X{a} b=%X{b} %msg%n</pattern>
    </encoder>
  </appender>
  <springProfile name="default">
    <logger name="shop" level="INFO"/>
  </springProfile>
  <!-- These log each request that fails on purpose. -->
  <logger name="org.eclipse.jetty.ee10.servlet.ServletChannel" level="OFF"/>
  <logger name="org.apache.catalina.core.ContainerBase" level="OFF"/>
  <!-- Stock Boot 3.2.0 warns of its own cache. -->
  <logger name="org.springframework.web.servlet.handler.HandlerMappingIntrospector" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
