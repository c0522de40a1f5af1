package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Copies each section of the input out of a servlet request. */
final class RequestParsing {
  /** Where Tomcat 10 notes why it dropped parameters. Later versions throw instead. */
  private static final String TOMCAT_FAILURE = "org.apache.catalina.parameter_parse_failed_reason";

  /** Input that the container dropped without throwing an exception of its own. */
  static final class Refusal extends IllegalStateException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(String reason) {
      super("The container refused the request's parameters: " + reason);
      status =
          reason.equals("POST_TOO_LARGE")
              ? HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE
              : HttpServletResponse.SC_BAD_REQUEST;
    }
  }

  private RequestParsing() {}

  static boolean hasForm(HttpServletRequest request) {
    return hasType(request, "application/x-www-form-urlencoded") || isMultipart(request);
  }

  static boolean isMultipart(HttpServletRequest request) {
    return hasType(request, "multipart/form-data");
  }

  private static boolean hasType(HttpServletRequest request, String mediaType) {
    String type = request.getContentType();
    return type != null && type.regionMatches(true, 0, mediaType, 0, mediaType.length());
  }

  static String uri(HttpServletRequest request) {
    String query = request.getQueryString();
    return query == null ? request.getRequestURI() : request.getRequestURI() + "?" + query;
  }

  /** Takes the headers' strings now, and leaves the making of a map to the result. */
  static Supplier<Map<String, List<String>>> headers(HttpServletRequest request) {
    List<String> pairs = new ArrayList<>(24);
    for (Enumeration<String> names = request.getHeaderNames(); names.hasMoreElements(); ) {
      String name = names.nextElement();
      for (Enumeration<String> values = request.getHeaders(name); values.hasMoreElements(); ) {
        pairs.add(name);
        pairs.add(values.nextElement());
      }
    }
    return () -> {
      TreeMap<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (int i = 0; i < pairs.size(); i += 2) {
        // A container may list a name once for each spelling, each time with all of its values.
        String name = pairs.get(i);
        if (!headers.containsKey(name) || name.equals(headers.floorKey(name))) {
          Multimaps.add(headers, name, pairs.get(i + 1));
        }
      }
      return Multimaps.freeze(headers);
    };
  }

  static Map<String, List<String>> cookies(HttpServletRequest request) {
    Cookie[] sent = request.getCookies();
    if (sent == null) {
      return Map.of();
    }
    Map<String, List<String>> cookies = new LinkedHashMap<>();
    for (Cookie cookie : sent) {
      Multimaps.add(cookies, cookie.getName(), cookie.getValue() == null ? "" : cookie.getValue());
    }
    return Multimaps.freeze(cookies);
  }

  /**
   * A container parses the query only together with the form, so a form's query is decoded here.
   */
  static Map<String, List<String>> query(HttpServletRequest request) {
    if (request.getQueryString() == null) {
      return Map.of();
    }
    return hasForm(request) ? decodeQuery(request) : parametersAfter(Map.of(), request);
  }

  private static Map<String, List<String>> decodeQuery(HttpServletRequest request) {
    Map<String, List<String>> query = new LinkedHashMap<>();
    for (String pair : request.getQueryString().split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] halves = pair.split("=", 2);
        Multimaps.add(query, decode(halves[0]), halves.length == 1 ? "" : decode(halves[1]));
      }
    }
    return Multimaps.freeze(query);
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw new Refusal("the query has a malformed percent escape");
    }
  }

  /** Browsers send forms in UTF-8 without saying so; an embedded Tomcat would assume ISO-8859-1. */
  static void defaultToUtf8(HttpServletRequest request) {
    if (request.getCharacterEncoding() == null) {
      try {
        request.setCharacterEncoding(UTF_8.name());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static Map<String, List<String>> form(HttpServletRequest request) {
    return parametersAfter(query(request), request);
  }

  /** Returns the container's parameters without the query's values, which it lists first. */
  private static Map<String, List<String>> parametersAfter(
      Map<String, List<String>> query, HttpServletRequest request) {
    Map<String, String[]> parameters = request.getParameterMap();
    Object dropped = request.getAttribute(TOMCAT_FAILURE);
    if (dropped != null && !dropped.toString().equals("NO_NAME")) {
      throw new Refusal(dropped.toString());
    }
    Map<String, List<String>> rest = new LinkedHashMap<>();
    parameters.forEach(
        (name, values) -> {
          int inQuery = query.getOrDefault(name, List.of()).size();
          if (inQuery < values.length) {
            rest.put(name, Arrays.asList(values).subList(inQuery, values.length));
          }
        });
    return Multimaps.freeze(rest);
  }

  static Map<String, List<Upload>> files(HttpServletRequest request, Operation operation) {
    Path directory =
        request.getServletContext().getAttribute(ServletContext.TEMPDIR) instanceof File temporary
            ? temporary.toPath()
            : null;
    Map<String, List<Upload>> files = new LinkedHashMap<>();
    try {
      for (Part part : request.getParts()) {
        String fileName = part.getSubmittedFileName();
        // A browser sends a nameless, empty file for a field in which none was chosen.
        if (fileName != null && (!fileName.isEmpty() || part.getSize() > 0)) {
          Multimaps.add(files, part.getName(), copy(part, fileName, operation, directory));
        }
      }
    } catch (IOException | ServletException e) {
      throw new IllegalStateException("Could not read the request's uploaded files: " + e, e);
    }
    return Multimaps.freeze(files);
  }

  /** Copies rather than moves, because the application may use the part as well. */
  private static Upload copy(
      Part part, String fileName, Operation operation, @Nullable Path directory) {
    try (InputStream content = part.getInputStream()) {
      return Upload.copyOf(operation, directory, fileName, part.getContentType(), content);
    } catch (IOException failure) {
      return new Upload(
          fileName,
          part.getContentType(),
          part.getSize(),
          () -> {
            throw new IOException(
                "This upload could not be copied from the container. If Part.write moved it, call"
                    + " RequestInput.files() before that.",
                failure);
          });
    }
  }
}
