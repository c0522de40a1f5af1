package dev.ambit.web;

import dev.ambit.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The content of a container's part, kept for the operation by an open stream.
 *
 * <p>The application may move or delete the part's file at any time, and the container deletes it
 * after the response. An open stream survives both, and costs far less than a copy that most
 * requests never need. The copy is made for the first reader.
 */
final class OpenUpload implements Upload.Content {
  private final ReentrantLock lock = new ReentrantLock();
  private final Operation operation;
  private final @Nullable Path directory;

  // Guarded by the lock.
  private @Nullable InputStream source;
  private Upload.Content content =
      () -> {
        throw Upload.deletedAtTheEnd(null);
      };

  OpenUpload(Operation operation, @Nullable Path directory, Upload.Content part) {
    this.operation = operation;
    this.directory = directory;
    try {
      PushbackInputStream stream = new PushbackInputStream(part.open());
      operation.closeAtEnd(() -> close(stream));
      // Jetty opens the file only at the first read.
      int first = stream.read();
      if (first >= 0) {
        stream.unread(first);
      }
      source = stream;
    } catch (IOException failure) {
      fail(failure);
    }
  }

  /** Copies the content, unless that was done before. A failure is for the readers. */
  void copy() {
    lock.lock();
    try (InputStream stream = source) {
      if (stream != null) {
        content = Upload.copyOf(operation, directory, "", null, stream)::open;
      }
    } catch (IOException | IllegalStateException failure) {
      fail(failure);
    } finally {
      source = null;
      lock.unlock();
    }
  }

  private void fail(Exception failure) {
    content =
        () -> {
          throw new IOException("This upload could not be copied: " + failure, failure);
        };
  }

  private void close(InputStream stream) throws IOException {
    lock.lock();
    try (stream) {
      source = null;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public InputStream open() throws IOException {
    copy();
    return content.open();
  }
}
