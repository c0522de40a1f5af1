package dev.ambit.slf4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

class MdcIT {
  @TempDir Path logs;

  enum Library {
    LOGBACK("log4j-"),
    LOG4J("logback-");

    final String otherLibrarysJars;

    Library(String otherLibrarysJars) {
      this.otherLibrarysJars = otherLibrarysJars;
    }
  }

  private Jvm jvm(Jdk jdk, Library library, Path... leftOut) {
    return Jvm.on(jdk)
        .options("-Dlog.file=" + logs.resolve(UUID.randomUUID() + ".log"))
        .classPath(
            Jvm.currentClassPath().stream()
                .filter(jar -> !jar.getFileName().toString().startsWith(library.otherLibrarysJars))
                .filter(jar -> Stream.of(leftOut).noneMatch(jar::equals))
                .toList());
  }

  @TestFactory
  Stream<DynamicNode> theMdcFollowsHandOffs() {
    Jdk oldest = Jdk.installed().get(0);
    return Stream.of(Library.values())
        .map(
            library ->
                DynamicContainer.dynamicContainer(
                    library.name(),
                    Stream.of(jvm(Jdk.current(), library).withAgent(), jvm(oldest, library))
                        .map(jvm -> ForkedTests.runQuietly(jvm, MdcCases.class))));
  }

  @ParameterizedTest
  @EnumSource
  void theJarAloneMakesTheDifferenceAndPrintsNothing(Library library) {
    Jvm with = jvm(Jdk.current(), library).withAgent();
    Jvm without = jvm(Jdk.current(), library, Jvm.locationOf(Tags.class)).withAgent();

    assertThat(with.run(PrintsATag.class).requireQuietSuccess().out()).isEqualTo("ada");
    assertThat(without.run(PrintsATag.class).requireQuietSuccess().out()).isEqualTo("null");
  }

  /** Its first use of the logging library is a write to the MDC, inside a scope. */
  static final class PrintsATag {
    private PrintsATag() {}

    public static void main(String[] arguments) throws InterruptedException {
      new Scope()
          .call(
              () -> {
                MDC.put("user", "ada");
                Thread thread = new Thread(() -> System.out.print(MDC.get("user")));
                thread.start();
                thread.join();
                return null;
              });
    }
  }
}
