package dev.ambit.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModulePathTest {
  @Test
  void aModuleNeedsNeitherServletsNorAnnotations(@TempDir Path directory) throws IOException {
    Path descriptor =
        Files.writeString(
            directory.resolve("module-info.java"), "module app { requires dev.ambit.web; }");
    Path main =
        Files.writeString(
            directory.resolve("Main.java"),
            """
            package app;
            import dev.ambit.web.RequestInput;
            class Main {
              public static void main(String[] arguments) {
                dev.ambit.Operation.start("job").close();
                RequestInput.setCurrent(RequestInput.builder().method("GET").build());
                System.out.print(RequestInput.getCurrent().method());
              }
            }
            """);
    Path classes = Files.createDirectory(directory.resolve("classes"));
    String modules =
        Jvm.join(List.of(Jvm.locationOf(Scope.class), Jvm.locationOf(RequestInput.class), classes));
    String[] options = {
      "-p", modules, "-d", classes.toString(), descriptor.toString(), main.toString()
    };

    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options)).isZero();
    Jvm jvm = Jvm.on(Jdk.current()).classPath(List.of()).options("-p", modules);
    assertThat(jvm.launch("-m", "app/app.Main").requireQuietSuccess().out()).isEqualTo("GET");
  }
}
