package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FootprintTest {
  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void suspendedCoroutinesAreSmallAndAStepAllocatesNothing(Jdk jdk) throws IOException {
    String printed =
        Jvm.on(jdk)
            .withAgent()
            .options(
                "-Xbatch",
                "-Xms1g",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=4",
                "-XX:MarkSweepAlwaysCompactCount=1")
            .run(Footprint.class)
            .requireQuietSuccess()
            .out();
    System.out.println("Bytes on " + jdk + ": " + printed.strip().replace('\n', ' '));
    Properties bytes = new Properties();
    bytes.load(new StringReader(printed));
    for (String where : new String[] {"", "InOperation"}) {
      assertThat(Long.parseLong(bytes.getProperty("generator" + where))).isBetween(1L, 149L);
      assertThat(Long.parseLong(bytes.getProperty("step" + where))).isLessThan(10_000);
      if (jdk.version() >= 21) {
        assertThat(Long.parseLong(bytes.getProperty("fiber" + where))).isBetween(1L, 1023L);
      }
    }
  }
}
