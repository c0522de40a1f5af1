<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.ambit</groupId>
  <artifactId>ambit-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Ambit</name>
  <description>An identity for the current operation that follows JVM code across threads, pools, futures and coroutines.</description>
  <inceptionYear>2027</inceptionYear>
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

  <modules>
    <module>test-support</module>
    <module>ambit-core</module>
    <module>ambit-agent</module>

    <module>ambit-coroutines</module>

    <module>test-crowd</module>
    <module>integrations/web</module>
    <module>integrations/grpc</module>
    <module>integrations/vertx</module>
    <module>integrations/quarkus</module>

    <module>integrations/guice</module>

    <module>integrations/junit</module>

    <module>integrations/slf4j</module>

    <module>integrations/opentelemetry</module>

    <module>integrations/spring-boot-starter</module>
    <module>samples/spring-boot-3</module>
    <module>samples/spring-boot</module>
    <module>samples/multi-tenant</module>

    <module>conformance</module>
    <module>storage</module>
    <module>libraries</module>

    <module>demo</module>

    <module>benchmarks</module>
    <module>stress</module>
    <module>bom</module>
    <module>release-checks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>

    <!-- True in the modules that users do not depend on. Those get no sources or Javadoc jars. -->
    <maven.install.skip>false</maven.install.skip>
    <javadoc.classpath.mode>true</javadoc.classpath.mode>

    <ambit.agent.jar>${maven.multiModuleProjectDirectory}/ambit-agent/target/ambit-agent.jar</ambit.agent.jar>
    <!-- Scopes, frames, threads and tasks are compared by identity throughout. The formatter reads no syntax after Java 17. -->
    <errorprone.flags>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.* -Xep:ReferenceEquality:OFF -Xep:UnnamedVariable:OFF</errorprone.flags>
    <!-- -Werror stops at the first class; -Dwarnings.flag=-g lists every warning. -->
    <warnings.flag>-Werror</warnings.flag>
    <nullaway.flags>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.ambit -XepOpt:NullAway:JSpecifyMode=true</nullaway.flags>

    <reactor.version>3.9.0</reactor.version>
    <asm.version>9.11.1</asm.version>
    <jetty.version>12.1.15</jetty.version>
    <junit.version>6.1.3</junit.version>
    <netty.version>4.2.21.Final</netty.version>
    <opentelemetry.version>1.68.0</opentelemetry.version>
    <opentelemetry-agent.version>2.34.0</opentelemetry-agent.version>
    <slf4j.version>2.0.20</slf4j.version>
    <spring-boot.version>4.2.0</spring-boot.version>
    <tomcat.version>11.0.29</tomcat.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <archive>
              <manifest>
                <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              </manifest>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <forkedProcessTimeoutInSeconds>1800</forkedProcessTimeoutInSeconds>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <!-- Unlike Surefire, this plugin does not read the usual switch. -->
            <skipTests>${skipTests}</skipTests>
            <useModulePath>false</useModulePath>
            <forkedProcessTimeoutInSeconds>1800</forkedProcessTimeoutInSeconds>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <!-- The id is what Maven prints when there is no such JDK. -->
            <id>needs JDK 25: install one, or set JAVA25_HOME to it</id>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,26)</version>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <fork>true</fork>
          <parameters>true</parameters>
          <compilerArgs>
            <arg>${warnings.flag}</arg>
            <arg>-Xlint:all,-processing,-module,-exports,-try,-requires-automatic,-requires-transitive-automatic,-classfile,-path</arg>
            <!-- Linking a concatenation costs start-up time, and loads classes from inside the JDK's hooks. -->
            <arg>-XDstringConcat=inline</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
            <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
            <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
            <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.53.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${errorprone.flags} ${nullaway.flags}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${errorprone.flags} -Xep:NullAway:OFF</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
            <configuration>
              <skipSource>${maven.install.skip}</skipSource>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <skip>${maven.install.skip}</skip>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <notimestamp>true</notimestamp>
              <detectOfflineLinks>false</detectOfflineLinks>
              <legacyMode>${javadoc.classpath.mode}</legacyMode>
              <excludePackageNames>dev.ambit.engine:dev.ambit.engine.*:dev.ambit.agent.*</excludePackageNames>
              <additionalOptions>--no-fonts</additionalOptions>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <googleJavaFormat>
              <!-- The newest that runs when Maven itself is on Java 17. -->
              <version>1.28.0</version>
            </googleJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>named-module</id>
      <activation>
        <file>
          <exists>src/main/java/module-info.java</exists>
        </file>
      </activation>
      <properties>
        <javadoc.classpath.mode>false</javadoc.classpath.mode>
      </properties>
    </profile>
    <profile>
      <!-- Builds a Quarkus application to test ambit-quarkus, which is too slow for every build. -->
      <id>quarkus</id>
      <modules>
        <module>samples/quarkus</module>
      </modules>
    </profile>
    <profile>
      <!-- For the edit-and-run loop: no static analysis and no format check. -->
      <id>quick</id>
      <properties>
        <errorprone.flags>-Xplugin:ErrorProne -XepDisableAllChecks</errorprone.flags>
        <nullaway.flags>-Xep:NullAway:OFF</nullaway.flags>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
    </profile>
  </profiles>
</project>
