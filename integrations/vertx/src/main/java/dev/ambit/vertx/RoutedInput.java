package dev.ambit.vertx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import dev.ambit.web.RequestInput;
import dev.ambit.web.Upload;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.FileUpload;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A routed request's {@link RequestInput}.
 *
 * <p>Vert.x's own headers, parameters and cookies change as handlers run, and are not safe for
 * other threads. So the head is taken as it arrived, and decoded by the parsers that Vert.x uses.
 * The form is whatever Vert.x has parsed, which no longer changes once the request has ended.
 */
final class RoutedInput implements RequestInput.Source {
  private final String uri;

  /** Names and values in turn. */
  private final List<CharSequence> head;

  private final Operation operation;

  /** Null unless the body is a form. */
  private final @Nullable RoutingContext withForm;

  /** Guarded by this. */
  private @Nullable Map<String, List<Upload>> files;

  private RoutedInput(RoutingContext context, Operation operation, boolean isForm) {
    this.uri = context.request().uri();
    this.head = copyOf(context.request().headers());
    this.operation = operation;
    this.withForm = isForm ? context : null;
  }

  /** The entries are the map's own, and their values may be replaced. */
  private static List<CharSequence> copyOf(MultiMap headers) {
    // Netty's view spares making a string of each name.
    Iterator<? extends Map.Entry<? extends CharSequence, ? extends CharSequence>> entries =
        headers instanceof HttpHeaders own ? own.iteratorCharSequence() : headers.iterator();
    List<CharSequence> copy = new ArrayList<>(24);
    while (entries.hasNext()) {
      Map.Entry<? extends CharSequence, ? extends CharSequence> header = entries.next();
      copy.add(header.getKey());
      copy.add(header.getValue().toString());
    }
    return copy;
  }

  static RequestInput of(RoutingContext context, Operation operation) {
    HttpServerRequest request = context.request();
    String type = String.valueOf(request.getHeader("Content-Type")).toLowerCase(Locale.ROOT);
    boolean multipart = type.startsWith("multipart/form-data");
    boolean isForm = multipart || type.startsWith("application/x-www-form-urlencoded");
    RoutedInput input = new RoutedInput(context, operation, isForm);
    if (multipart) {
      // BodyHandler may delete the files as soon as the response has ended.
      context.addHeadersEndHandler(nothing -> input.keepFilesIfParsed(context));
    }
    return RequestInput.of(request.method().name(), input.uri, input);
  }

  @Override
  public Map<String, List<String>> headers() {
    return grouped(headerList());
  }

  private List<Map.Entry<String, String>> headerList() {
    return IntStream.iterate(0, i -> i < head.size(), i -> i + 2)
        .mapToObj(i -> Map.entry(head.get(i).toString(), head.get(i + 1).toString()))
        .toList();
  }

  @Override
  public Map<String, List<String>> query() {
    try {
      return new QueryStringDecoder(uri, UTF_8, true, Integer.MAX_VALUE, true).parameters();
    } catch (IllegalArgumentException malformed) {
      throw new HttpException(400, "The query has a malformed percent escape", malformed);
    }
  }

  @Override
  public Map<String, List<String>> cookies() {
    return grouped(
        headerList().stream()
            .filter(header -> header.getKey().equalsIgnoreCase("Cookie"))
            .flatMap(header -> ServerCookieDecoder.STRICT.decodeAll(header.getValue()).stream())
            .map(cookie -> Map.entry(cookie.name(), cookie.value()))
            .toList());
  }

  @Override
  public Map<String, List<String>> form() {
    return withForm == null ? Map.of() : grouped(parsed(withForm).request().formAttributes());
  }

  @Override
  public Map<String, List<Upload>> files() {
    return withForm == null ? Map.of() : keepFiles(parsed(withForm));
  }

  private static boolean isParsed(RoutingContext context) {
    return context.request().isExpectMultipart() && context.request().isEnded();
  }

  private static RoutingContext parsed(RoutingContext context) {
    if (!isParsed(context)) {
      throw new IllegalStateException(
          "Vert.x has not parsed this request's form. Read it in a handler after BodyHandler, or"
              + " take it from the framework that reads the body.");
    }
    return context;
  }

  private void keepFilesIfParsed(RoutingContext context) {
    try {
      if (isParsed(context)) {
        keepFiles(context);
      }
    } catch (IllegalStateException ended) {
      // The client had gone, so there is no operation to keep them for.
    }
  }

  private synchronized Map<String, List<Upload>> keepFiles(RoutingContext context) {
    if (files == null) {
      files =
          grouped(
              context.fileUploads().stream()
                  .filter(file -> !file.fileName().isEmpty() || file.size() > 0)
                  .map(file -> Map.entry(file.name(), keep(file)))
                  .toList());
    }
    return files;
  }

  private Upload keep(FileUpload file) {
    Path path = Path.of(file.uploadedFileName());
    return Upload.keep(operation, file.fileName(), file.contentType(), file.size(), path);
  }

  private static <T> Map<String, List<T>> grouped(Iterable<Map.Entry<String, T>> entries) {
    Map<String, List<T>> map = new LinkedHashMap<>();
    for (Map.Entry<String, T> entry : entries) {
      map.computeIfAbsent(entry.getKey(), name -> new ArrayList<>(1)).add(entry.getValue());
    }
    return map;
  }
}
