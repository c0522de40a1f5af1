<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ambit</groupId>
    <artifactId>ambit-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>ambit-agent</artifactId>
  <name>Ambit agent</name>
  <description>The Java agent that makes scopes follow unmodified code.</description>

  <!-- All of these are bundled, so none is passed on. -->
  <dependencies>
    <dependency>
      <groupId>dev.ambit</groupId>
      <artifactId>ambit-core</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>${asm.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would bundle the bundle. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Premain-Class>dev.ambit.agent.Premain</Premain-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
              <Automatic-Module-Name>dev.ambit.agent</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>dev.ambit:ambit-core</artifact>
                  <includes>
                    <include>dev/ambit/engine/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.ow2.asm:*</artifact>
                  <includes>
                    <include>org/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/package-info.class</exclude>
                    <exclude>dev/ambit/agent/jdk/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <!-- Defined in java.base at start-up; see RuntimeDefiner. -->
                <relocation>
                  <pattern>dev.ambit.engine.</pattern>
                  <shadedPattern>java.lang.Ambit</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.ambit.agent.runtime.</pattern>
                  <shadedPattern>java.lang.Ambit</shadedPattern>
                </relocation>
                <!-- Stand-ins for the JDK's internal classes become the real ones. -->
                <relocation>
                  <pattern>dev.ambit.agent.jdk.</pattern>
                  <shadedPattern>jdk.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.objectweb.asm.</pattern>
                  <shadedPattern>dev.ambit.agent.asm.</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!--
          Moves the java.base classes under META-INF: a jar with a java.lang package is refused on the
          module path and by some compilers. Storing without compression shortens start-up.
        -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="jar" location="${project.build.directory}/${project.build.finalName}.jar"/>
                <move file="${jar}" tofile="${jar}.shaded"/>
                <zip destfile="${jar}" compress="false" filesonly="true" modificationtime="2027-01-01T00:00">
                  <zipfileset src="${jar}.shaded" excludes="java/**"/>
                  <zipfileset src="${jar}.shaded" includes="java/**" prefix="META-INF/ambit"/>
                </zip>
                <delete file="${jar}.shaded"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
