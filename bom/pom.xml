<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must manage Ambit's versions and no others. -->
  <groupId>dev.ambit</groupId>
  <artifactId>ambit-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Ambit BOM</name>
  <description>The versions of Ambit's jars that fit together.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>
  <developers>
    <developer>
      <name>The Ambit maintainers</name>
    </developer>
  </developers>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-coroutines</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-web</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-grpc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-vertx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-quarkus</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-guice</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-slf4j</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-opentelemetry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ambit</groupId>
        <artifactId>ambit-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <plugin>
        <!-- Declared so that "mvn spotless:apply" works across the whole build. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
