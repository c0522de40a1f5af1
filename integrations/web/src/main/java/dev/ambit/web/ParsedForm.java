package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a form that the container has just parsed, or the reason why there is none.
 *
 * <p>Browsers send UTF-8 without saying so, and some containers then assume ISO-8859-1. The
 * application's own calls must go on seeing that, so the text is decoded again here.
 */
final class ParsedForm {
  static final ParsedForm EMPTY = new ParsedForm();

  /** Further files of one request are copied, so that it cannot use up the file descriptors. */
  private static final int MOST_OPEN_FILES = 16;

  private static final Pattern CHARSET =
      Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\\s;\"]+)");

  // Written only before the instance is shared.
  private final Map<String, List<String>> fields = new LinkedHashMap<>();
  private final Map<String, List<Upload>> files = new LinkedHashMap<>();
  private int fileCount;
  private Map<String, List<String>> frozenFields = Map.of();
  private Map<String, List<Upload>> frozenFiles = Map.of();
  private @Nullable RuntimeException refusal;
  private @Nullable Exception whyNoParts;
  private boolean sawParts;

  private ParsedForm() {}

  static ParsedForm refused(RuntimeException refusal) {
    ParsedForm form = new ParsedForm();
    form.refusal = refusal;
    return form;
  }

  static ParsedForm ofParameters(
      Container container, HttpServletRequest request, @Nullable String query) {
    Map<String, ? extends Collection<String>> before =
        container.parametersBeforeForm(request, query);
    UnaryOperator<String> decoder = decoder(container.assumesLatin1ForForms(), request);
    ParsedForm form = new ParsedForm();
    request
        .getParameterMap()
        .forEach(
            (name, values) -> {
              Collection<String> others = before.get(name);
              for (int i = others == null ? 0 : others.size(); i < values.length; i++) {
                Multimaps.add(form.fields, decoder.apply(name), decoder.apply(values[i]));
              }
            });
    return form.freeze();
  }

  private static UnaryOperator<String> decoder(boolean assumesLatin1, HttpServletRequest request) {
    return assumesLatin1 && request.getCharacterEncoding() == null
        ? Decoding::asUtf8
        : UnaryOperator.identity();
  }

  /** Not from the parameters, among which a part's value can come before the query's or after. */
  static ParsedForm ofParts(Container container, HttpServletRequest request, Operation operation) {
    ParsedForm form = new ParsedForm();
    Collection<Part> parts;
    try {
      parts = request.getParts();
    } catch (IOException | ServletException | RuntimeException noMultipartConfiguration) {
      form.whyNoParts = noMultipartConfiguration;
      return form;
    }
    form.sawParts = true;
    UnaryOperator<String> decoder = decoder(container.assumesLatin1ForPartNames(), request);
    try {
      Charset charset = charsetOf(request, parts);
      for (Part part : parts) {
        String name = decoder.apply(part.getName());
        String fileName = part.getSubmittedFileName();
        if (fileName == null) {
          Multimaps.add(form.fields, name, text(part, charset));
        } else if (!fileName.isEmpty() || part.getSize() > 0) {
          // Otherwise it is what a browser sends for a field in which no file was chosen.
          OpenUpload content =
              new OpenUpload(operation, directoryOf(request), () -> open(container, request, part));
          form.addFile(name, decoder.apply(fileName), part, content);
        }
      }
    } catch (IOException | IllegalArgumentException unreadableOrUnknownCharset) {
      form.refusal = Refusal.malformed(unreadableOrUnknownCharset);
    } catch (Refusal malformed) {
      form.refusal = malformed;
    }
    return form.freeze();
  }

  private static InputStream open(Container container, HttpServletRequest request, Part part)
      throws IOException {
    if (!container.isInBuffers(request, part)) {
      return part.getInputStream();
    }
    try (InputStream content = part.getInputStream()) {
      return new ByteArrayInputStream(content.readAllBytes());
    }
  }

  private void addFile(String name, String fileName, Part part, OpenUpload content) {
    if (++fileCount > MOST_OPEN_FILES) {
      content.copy();
    }
    Multimaps.add(
        files, name, new Upload(fileName, part.getContentType(), part.getSize(), content));
  }

  private static Charset charsetOf(HttpServletRequest request, Collection<Part> parts)
      throws IOException {
    for (Part part : parts) {
      if ("_charset_".equals(part.getName()) && part.getSubmittedFileName() == null) {
        return Charset.forName(text(part, UTF_8).strip());
      }
    }
    String named = request.getCharacterEncoding();
    return named == null ? UTF_8 : Charset.forName(named);
  }

  private static String text(Part part, Charset otherwise) throws IOException {
    Matcher own = CHARSET.matcher(String.valueOf(part.getContentType()));
    try (InputStream content = part.getInputStream()) {
      return Decoding.text(
          content.readAllBytes(), own.find() ? Charset.forName(own.group(1)) : otherwise);
    }
  }

  private static @Nullable Path directoryOf(HttpServletRequest request) {
    return request.getServletContext().getAttribute(ServletContext.TEMPDIR) instanceof File file
        ? file.toPath()
        : null;
  }

  private ParsedForm freeze() {
    frozenFields = Multimaps.freeze(fields);
    frozenFiles = Multimaps.freeze(files);
    return this;
  }

  Map<String, List<String>> fields() {
    if (refusal != null) {
      throw refusal;
    }
    return frozenFields;
  }

  Map<String, List<Upload>> files() {
    if (refusal != null) {
      throw refusal;
    }
    if (whyNoParts != null) {
      throw new IllegalStateException(
          "Could not read the request's uploaded files: " + whyNoParts, whyNoParts);
    }
    return frozenFiles;
  }

  @Nullable RuntimeException refusal() {
    return refusal;
  }

  /** Whether the container's parts were out of reach when this was made. */
  boolean lacksParts() {
    return !sawParts && this != EMPTY;
  }
}
