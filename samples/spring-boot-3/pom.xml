<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ambit</groupId>
    <artifactId>ambit-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ambit-sample-spring-boot-3</artifactId>
  <name>Ambit sample: Spring Boot 3</name>
  <description>The Spring Boot sample's sources, built on Boot 3.5.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <spring-boot.version>3.5.16</spring-boot.version>
    <jetty.groups>org.eclipse.jetty,org.eclipse.jetty.ee10,org.eclipse.jetty.ee10.websocket</jetty.groups>
    <!-- The module that owns the sources analyses them. -->
    <errorprone.flags>-Xplugin:ErrorProne -XepDisableAllChecks</errorprone.flags>
    <nullaway.flags>-Xep:NullAway:OFF</nullaway.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- At run time only: the application cannot import anything of Ambit's. -->
    <dependency>
      <groupId>dev.ambit</groupId>
      <artifactId>ambit-spring-boot-starter</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jetty</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-security</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.kafka</groupId>
      <artifactId>spring-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-tracing-bridge-otel</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../spring-boot/src/main/java</sourceDirectory>
    <resources>
      <resource>
        <directory>../spring-boot/src/main/resources</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- One jar for each server. Boot starts whichever it finds. -->
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <version>${spring-boot.version}</version>
        <configuration>
          <attach>false</attach>
        </configuration>
        <executions>
          <execution>
            <id>tomcat</id>
            <goals>
              <goal>repackage</goal>
            </goals>
            <configuration>
              <classifier>tomcat</classifier>
              <excludeGroupIds>${jetty.groups}</excludeGroupIds>
            </configuration>
          </execution>
          <execution>
            <id>jetty</id>
            <goals>
              <goal>repackage</goal>
            </goals>
            <configuration>
              <classifier>jetty</classifier>
              <excludeGroupIds>org.apache.tomcat.embed</excludeGroupIds>
            </configuration>
          </execution>
          <execution>
            <id>webflux</id>
            <goals>
              <goal>repackage</goal>
            </goals>
            <configuration>
              <classifier>webflux</classifier>
              <excludeGroupIds>${jetty.groups},org.apache.tomcat.embed,jakarta.servlet,com.h2database,com.zaxxer</excludeGroupIds>
              <excludes>
                <exclude>
                  <groupId>org.springframework</groupId>
                  <artifactId>spring-webmvc</artifactId>
                </exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
