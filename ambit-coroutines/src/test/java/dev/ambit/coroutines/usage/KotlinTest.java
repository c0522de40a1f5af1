package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.coroutines.Generator;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.List;
import kotlin.Unit;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies from Kotlin's own compiler, which {@code -Dkotlin} puts on the class path. */
@EnabledIfSystemProperty(named = "kotlin", matches = ".*")
class KotlinTest {
  @ParameterizedTest
  @ValueSource(strings = {"indy", "class"})
  void bodiesRun(String lambdas, @TempDir Path classes) {
    List<Path> classPath =
        List.of(
            Jvm.locationOf(Scope.class),
            Jvm.locationOf(Generator.class),
            Jvm.locationOf(Unit.class),
            classes);
    Jvm.on(Jdk.current())
        .launch(
            "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
            "-no-stdlib",
            "-Xsam-conversions=" + lambdas,
            "-cp",
            Jvm.join(classPath),
            "-d",
            classes.toString(),
            Jvm.projectRoot().resolve("ambit-coroutines/src/test/kotlin").toString())
        .requireSuccess();

    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().classPath(classPath).launch("BodiesKt");

    assertThat(result.requireQuietSuccess().out().lines())
        .containsExactly(
            "[1, 2]",
            "[a!, a!]",
            "[3, 2, 1]",
            "[named]",
            "[x, y]",
            "[with, 1, 2]",
            "[first, 3]",
            "[inner, try, finally, (null, 1)]",
            "open",
            "closed");
  }
}
