package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import dev.ambit.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An uploaded file. Its content is in a temporary file that only this user of the system can read,
 * and is deleted at the end of the operation. Immutable, and safe for any thread.
 */
public final class Upload {
  private final String fileName;
  private final String contentType;
  private final long size;
  private final Content content;

  interface Content {
    InputStream open() throws IOException;
  }

  Upload(String fileName, @Nullable String contentType, long size, Content content) {
    this.fileName = requireNonNull(fileName, "fileName");
    this.contentType = contentType == null ? "application/octet-stream" : contentType;
    this.size = size;
    this.content = content;
  }

  /**
   * Copies an upload that a server has received, and keeps it until the current operation ends. The
   * stream is read to its end and left open; the caller limits its length.
   *
   * @param contentType null if the client named none
   * @throws IllegalStateException outside an operation, or after its end
   */
  public static Upload copyOf(String fileName, @Nullable String contentType, InputStream content)
      throws IOException {
    Operation operation =
        Operation.getCurrent()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "Upload.copyOf was called outside any operation, where nothing would delete"
                            + " the copy. Call it in the scope of Operation.start(name)."));
    return copyOf(operation, null, fileName, contentType, content);
  }

  /**
   * Keeps an upload that a server has put in a file until an operation ends, even if the file is
   * moved or deleted. It opens the file now, and copies it only for the first reader. If the file
   * cannot be read, {@link #open} says so.
   *
   * @param contentType null if the client named none
   * @throws IllegalStateException if the operation has ended
   */
  public static Upload keep(
      Operation operation, String fileName, @Nullable String contentType, long size, Path file) {
    requireNonNull(operation, "operation");
    Content content = new OpenUpload(operation, null, () -> Files.newInputStream(file));
    return new Upload(fileName, contentType, size, content);
  }

  static Upload copyOf(
      Operation operation,
      @Nullable Path directory,
      String fileName,
      @Nullable String contentType,
      InputStream content)
      throws IOException {
    Path file =
        directory == null
            ? Files.createTempFile("ambit-upload-", null)
            : Files.createTempFile(directory, "ambit-upload-", null);
    long size;
    try (OutputStream out = Files.newOutputStream(file)) {
      size = content.transferTo(out);
    } finally {
      operation.closeAtEnd(() -> Files.deleteIfExists(file));
    }
    return new Upload(fileName, contentType, size, () -> openCopy(file));
  }

  private static InputStream openCopy(Path file) throws IOException {
    try {
      return Files.newInputStream(file);
    } catch (NoSuchFileException deleted) {
      throw deletedAtTheEnd(deleted);
    }
  }

  static IOException deletedAtTheEnd(@Nullable Throwable cause) {
    return new IOException(
        "This upload was deleted when its operation ended. Keep the operation open for work that"
            + " outlives it by calling Operation.holdUntil(stage) before the end.",
        cause);
  }

  /** Returns the name that the client gave the file. It is not safe to use as a path. */
  public String fileName() {
    return fileName;
  }

  /** Returns the type that the client claimed, or {@code application/octet-stream}. */
  public String contentType() {
    return contentType;
  }

  /** Returns the length in bytes. */
  public long size() {
    return size;
  }

  /**
   * Opens the content, from its start. The caller closes the stream.
   *
   * @throws IOException if the operation has ended, or the content cannot be read
   */
  public InputStream open() throws IOException {
    return content.open();
  }
}
