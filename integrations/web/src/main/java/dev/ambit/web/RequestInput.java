package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import dev.ambit.ScopeLocal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a client sent: the method, URI, headers, query, form, cookies and uploaded files.
 *
 * <p>{@link #getCurrent()} returns the current scope's, so any code that works for a request can
 * read it, on any thread, even after the response. A new scope starts with its creator's, at
 * constant cost. {@link ScopeFilter} fills it on a servlet container; another server uses {@link
 * #builder()} or {@link #of}, and {@link #setCurrent}.
 *
 * <p>An instance is immutable and safe for any thread. Its maps and lists are unmodifiable, and a
 * name's values are in the order sent. No method takes or returns null.
 *
 * <h2>On a servlet container</h2>
 *
 * Only {@link #form()}, {@link #files()} and {@link #merged()} read the body, and only one that is
 * a form. The container parses it, within its own limits. They find nothing in a body that the
 * application has begun to read itself. A form that was parsed before the response, for them or for
 * {@code getParameter} or {@code getParts}, is kept. One that nobody asked for is never read, and
 * those three then throw {@link IllegalStateException}.
 *
 * <p>The query is decoded as UTF-8. So is a form, unless the client, the context or the application
 * names a charset. Input that is malformed or too large throws an unchecked exception from the
 * method that needs it, which gives a 4xx response unless the application catches it.
 */
public final class RequestInput {
  private static final ScopeLocal<RequestInput> CURRENT = ScopeLocal.inheritable();
  private static final RequestInput EMPTY = builder().build();

  private final String method;
  private final String uri;

  /** Most requests' input is never read, so even its parts' suppliers are made at the first use. */
  private final Supplier<Parts> parts;

  /** What gives each part, when it is asked. */
  record Parts(
      Supplier<Map<String, List<String>>> headers,
      Supplier<Map<String, List<String>>> query,
      Supplier<Map<String, List<String>>> form,
      Supplier<Map<String, List<String>>> cookies,
      Supplier<Map<String, List<Upload>>> files,
      Supplier<Map<String, List<String>>> merged) {}

  RequestInput(String method, String uri, Supplier<Parts> parts) {
    this.method = requireNonNull(method, "method");
    this.uri = requireNonNull(uri, "uri");
    this.parts = parts;
  }

  /**
   * Returns the current scope's input. Until one is set or inherited, everything in it is empty.
   */
  public static RequestInput getCurrent() {
    RequestInput current = CURRENT.get();
    return current == null ? EMPTY : current;
  }

  /**
   * Replaces the current scope's input, for all of its threads and for scopes created in it from
   * now on. Other scopes keep theirs.
   */
  public static void setCurrent(RequestInput input) {
    CURRENT.set(requireNonNull(input, "input"));
  }

  /** Returns input that asks a source for each part at its first use, and keeps a copy. */
  public static RequestInput of(String method, String uri, Source source) {
    requireNonNull(source, "source");
    return new RequestInput(method, uri, once(() -> partsOf(source)));
  }

  private static Parts partsOf(Source source) {
    Supplier<Map<String, List<String>>> query = once(() -> Multimaps.copyOf(source.query()));
    Supplier<Map<String, List<String>>> form = once(() -> Multimaps.copyOf(source.form()));
    return new Parts(
        once(() -> Multimaps.ignoringCase(source.headers())),
        query,
        form,
        once(() -> Multimaps.copyOf(source.cookies())),
        once(() -> Multimaps.copyOf(source.files())),
        once(() -> Multimaps.merge(query.get(), form.get())));
  }

  /** Returns a builder in which everything is empty. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the method, such as {@code GET}. */
  public String method() {
    return method;
  }

  /** Returns the path and the query as the client sent them, not decoded. */
  public String uri() {
    return uri;
  }

  /** Returns the headers. Names match in any letter case. */
  public Map<String, List<String>> headers() {
    return parts.get().headers.get();
  }

  /** Returns a header's first value. The name matches in any letter case. */
  public Optional<String> header(String name) {
    return first(headers(), name);
  }

  /** Returns the decoded parameters of the URI. One without a value has the empty string. */
  public Map<String, List<String>> query() {
    return parts.get().query.get();
  }

  /** Returns a query parameter's first value. */
  public Optional<String> query(String name) {
    return first(query(), name);
  }

  /** Returns the fields, other than files, of a URL-encoded or multipart body. */
  public Map<String, List<String>> form() {
    return parts.get().form.get();
  }

  /** Returns a form field's first value. */
  public Optional<String> form(String name) {
    return first(form(), name);
  }

  /** Returns the cookies' values. */
  public Map<String, List<String>> cookies() {
    return parts.get().cookies.get();
  }

  /** Returns a cookie's first value. */
  public Optional<String> cookie(String name) {
    return first(cookies(), name);
  }

  /** Returns the uploaded files by field name. A file field that was left empty is absent. */
  public Map<String, List<Upload>> files() {
    return parts.get().files.get();
  }

  /** Returns a field's first uploaded file. */
  public Optional<Upload> file(String name) {
    return first(files(), name);
  }

  /**
   * Returns each name's query values followed by its form values. This is a snapshot of the request
   * as it arrived: {@link #withQuery} and {@link #withForm} do not change it.
   */
  public Map<String, List<String>> merged() {
    return parts.get().merged.get();
  }

  /** Returns a name's first value in {@link #merged()}. */
  public Optional<String> merged(String name) {
    return first(merged(), name);
  }

  private static <T> Optional<T> first(Map<String, List<T>> map, String name) {
    List<T> values = map.get(requireNonNull(name, "name"));
    return values == null ? Optional.empty() : Optional.of(values.get(0));
  }

  /** Returns this input with another method. */
  public RequestInput withMethod(String method) {
    return new RequestInput(method, uri, parts);
  }

  /** Returns this input with another URI. The query parameters stay as they are. */
  public RequestInput withUri(String uri) {
    return new RequestInput(method, uri, parts);
  }

  /** Returns this input with a copy of the given headers in place of its own. */
  public RequestInput withHeaders(Map<String, List<String>> headers) {
    Parts own = parts.get();
    return with(
        new Parts(headersOf(headers), own.query, own.form, own.cookies, own.files, own.merged));
  }

  /** Returns this input with a copy of the given query parameters in place of its own. */
  public RequestInput withQuery(Map<String, List<String>> query) {
    Parts own = parts.get();
    return with(
        new Parts(own.headers, copyOf(query), own.form, own.cookies, own.files, own.merged));
  }

  /** Returns this input with a copy of the given form fields in place of its own. */
  public RequestInput withForm(Map<String, List<String>> form) {
    Parts own = parts.get();
    return with(
        new Parts(own.headers, own.query, copyOf(form), own.cookies, own.files, own.merged));
  }

  /** Returns this input with a copy of the given cookies in place of its own. */
  public RequestInput withCookies(Map<String, List<String>> cookies) {
    Parts own = parts.get();
    return with(
        new Parts(own.headers, own.query, own.form, copyOf(cookies), own.files, own.merged));
  }

  /** Returns this input with the given files in place of its own. */
  public RequestInput withFiles(Map<String, List<Upload>> files) {
    Parts own = parts.get();
    return with(
        new Parts(own.headers, own.query, own.form, own.cookies, copyOf(files), own.merged));
  }

  /** Returns this input with a copy of the given merged view in place of its own. */
  public RequestInput withMerged(Map<String, List<String>> merged) {
    Parts own = parts.get();
    return with(
        new Parts(own.headers, own.query, own.form, own.cookies, own.files, copyOf(merged)));
  }

  private RequestInput with(Parts changed) {
    return new RequestInput(method, uri, () -> changed);
  }

  private static <T> Supplier<Map<String, List<T>>> copyOf(Map<String, List<T>> map) {
    if (map.isEmpty()) {
      return Collections::emptyMap;
    }
    Map<String, List<T>> copy = Multimaps.copyOf(map);
    return () -> copy;
  }

  private static Supplier<Map<String, List<String>>> headersOf(Map<String, List<String>> map) {
    if (map.isEmpty()) {
      return Collections::emptyMap;
    }
    Map<String, List<String>> copy = Multimaps.ignoringCase(map);
    return () -> copy;
  }

  /** Remembers a result. Racing threads make equal ones. */
  static <T> Supplier<T> once(Supplier<T> source) {
    return new Supplier<>() {
      private volatile @Nullable T result;

      @Override
      public T get() {
        T known = result;
        if (known == null) {
          known = source.get();
          result = known;
        }
        return known;
      }
    };
  }

  /**
   * A request whose parts are parsed only for code that asks. Any thread may call any method, even
   * after the response. What one throws reaches that code, and it is then called again next time.
   */
  public interface Source {
    /** Returns the headers. */
    Map<String, List<String>> headers();

    /** Returns the decoded query parameters. */
    Map<String, List<String>> query();

    /** Returns the cookies' values. */
    Map<String, List<String>> cookies();

    /** Returns the decoded form fields. */
    Map<String, List<String>> form();

    /** Returns the uploaded files. */
    Map<String, List<Upload>> files();
  }

  /** Collects what a server has parsed. Each call adds values. One thread at a time may use it. */
  public static final class Builder {
    private String method = "";
    private String uri = "";
    private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, List<String>> query = new LinkedHashMap<>();
    private final Map<String, List<String>> form = new LinkedHashMap<>();
    private final Map<String, List<String>> cookies = new LinkedHashMap<>();
    private final Map<String, List<Upload>> files = new LinkedHashMap<>();

    private Builder() {}

    /** Sets the method. */
    public Builder method(String method) {
      this.method = requireNonNull(method, "method");
      return this;
    }

    /** Sets the path and query as sent. It is not parsed. */
    public Builder uri(String uri) {
      this.uri = requireNonNull(uri, "uri");
      return this;
    }

    /** Adds a value of a header. */
    public Builder header(String name, String value) {
      Multimaps.add(headers, name, value);
      return this;
    }

    /** Adds decoded query parameters. */
    public Builder query(Map<String, List<String>> parameters) {
      Multimaps.addAll(query, parameters);
      return this;
    }

    /** Adds decoded form fields. */
    public Builder form(Map<String, List<String>> fields) {
      Multimaps.addAll(form, fields);
      return this;
    }

    /** Adds a cookie. */
    public Builder cookie(String name, String value) {
      Multimaps.add(cookies, name, value);
      return this;
    }

    /** Adds an uploaded file under its field's name. */
    public Builder file(String name, Upload upload) {
      Multimaps.add(files, name, upload);
      return this;
    }

    /** Returns the input, with its merged view made from the query and the form. */
    public RequestInput build() {
      Parts parts =
          new Parts(
              headersOf(headers),
              copyOf(query),
              copyOf(form),
              copyOf(cookies),
              copyOf(files),
              copyOf(Multimaps.merge(query, form)));
      return new RequestInput(method, uri, () -> parts);
    }
  }
}
