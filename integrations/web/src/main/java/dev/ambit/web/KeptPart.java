package dev.ambit.web;

import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A part whose deletion waits until the response is complete. Frameworks delete parts as soon as
 * the handler returns, which is before it is known whether background work needs a copy.
 */
record KeptPart(Part part, ServletInput input) implements Part {
  @Override
  public void delete() throws IOException {
    input.deleteWhenDetached(part);
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return part.getInputStream();
  }

  @Override
  public @Nullable String getContentType() {
    return part.getContentType();
  }

  @Override
  public String getName() {
    return part.getName();
  }

  @Override
  public @Nullable String getSubmittedFileName() {
    return part.getSubmittedFileName();
  }

  @Override
  public long getSize() {
    return part.getSize();
  }

  @Override
  public void write(String fileName) throws IOException {
    part.write(fileName);
  }

  @Override
  public @Nullable String getHeader(String name) {
    return part.getHeader(name);
  }

  @Override
  public Collection<String> getHeaders(String name) {
    return part.getHeaders(name);
  }

  @Override
  public Collection<String> getHeaderNames() {
    return part.getHeaderNames();
  }
}
