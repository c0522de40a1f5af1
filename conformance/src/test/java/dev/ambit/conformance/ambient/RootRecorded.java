package dev.ambit.conformance.ambient;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Records what reaches the root's streams during each test. */
abstract class RootRecorded {
  Recording rootOut;
  Recording rootErr;

  private PrintStream realOut;
  private PrintStream realErr;

  @BeforeEach
  void record() {
    isolated(() -> {}); // FirstUse covers streams from before this.
    realOut = System.out;
    realErr = System.err;
    rootOut = Recording.asOut();
    rootErr = Recording.asErr();
  }

  @AfterEach
  void restore() {
    System.setOut(realOut);
    System.setErr(realErr);
  }

  static Scope isolated(Runnable body) {
    Scope scope = new Scope();
    scope.run(
        () -> {
          Ambient.isolate();
          body.run();
        });
    return scope;
  }
}
