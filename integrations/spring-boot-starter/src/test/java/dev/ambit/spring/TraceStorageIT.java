package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.ContextStorageProvider;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;

/** Which storage OpenTelemetry chooses in an application that has the starter. */
class TraceStorageIT {
  @TempDir Path directory;

  public static final class Own implements ContextStorageProvider, ContextStorage {
    @Override
    public ContextStorage get() {
      return this;
    }

    @Override
    public Scope attach(Context context) {
      return Scope.noop();
    }

    @Override
    public Context current() {
      return Context.root();
    }
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      var unused = new SpringApplication(Probe.class);
      System.out.print(ContextStorage.get().getClass().getSimpleName());
    }
  }

  private static String storageIn(Jvm jvm) {
    return jvm.options("-XX:TieredStopAtLevel=1").run(Probe.class).requireQuietSuccess().out();
  }

  private Jvm withItsOwnProvider() throws IOException {
    Path services = Files.createDirectories(directory.resolve("META-INF/services"));
    Files.writeString(
        services.resolve(ContextStorageProvider.class.getName()), Own.class.getName());
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.add(directory);
    return Jvm.on(Jdk.current()).classPath(classPath);
  }

  @Test
  void theApplicationKeepsItsOwn() throws IOException {
    assertThat(storageIn(withItsOwnProvider())).isEqualTo("Own");
  }

  @Test
  void thePropertyStillDecides() throws IOException {
    String ambits =
        "-Dio.opentelemetry.context.contextStorageProvider="
            + "dev.ambit.opentelemetry.TaskContextStorageProvider";

    assertThat(storageIn(withItsOwnProvider().options(ambits))).isEqualTo("TaskContextStorage");
  }

  @Test
  void withNoOtherItIsAmbits() {
    assertThat(storageIn(Jvm.on(Jdk.current()))).isEqualTo("TaskContextStorage");
  }
}
