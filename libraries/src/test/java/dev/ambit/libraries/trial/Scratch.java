package dev.ambit.libraries.trial;

import dev.ambit.conformance.harness.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** Directories that last as long as a scenario. */
public final class Scratch {
  private Scratch() {}

  /** Returns an empty directory, and has the stage delete it. */
  public static Path directory(Stage stage) throws IOException {
    Path directory = Files.createTempDirectory("ambit-trial");
    stage.atEnd(() -> PathUtils.deleteDirectory(directory));
    return directory;
  }
}
