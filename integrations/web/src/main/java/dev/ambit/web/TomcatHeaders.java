package dev.ambit.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.http.HttpServletRequest;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a Tomcat request's headers, as names and values in turn, that decodes none until it is
 * read. Few requests' headers are read after the response, but all must be kept. Through the
 * Servlet API that makes a string of each, and searches all the names for every one.
 *
 * <p>This class fails to initialise where Tomcat's classes are hidden, or are not as expected.
 */
final class TomcatHeaders extends AbstractList<String> {
  private static final Class<?> FACADE;
  private static final MethodHandle HEADERS;
  private static final MethodHandle COUNT;
  private static final MethodHandle NAME;
  private static final MethodHandle VALUE;
  private static final MethodHandle TYPE;
  private static final MethodHandle CHUNK;
  private static final MethodHandle CHARSET;
  private static final MethodHandle BUFFER;
  private static final MethodHandle START;
  private static final MethodHandle LENGTH;
  private static final int UNDECODED;

  static {
    try {
      FACADE = Class.forName("org.apache.catalina.connector.RequestFacade");
      Field request = FACADE.getDeclaredField("request");
      request.setAccessible(true);
      MethodHandle headers = MethodHandles.lookup().unreflectGetter(request);
      for (String getter : List.of("getCoyoteRequest", "getMimeHeaders")) {
        MethodHandle next = method(headers.type().returnType(), getter);
        headers = MethodHandles.filterReturnValue(headers, next);
      }
      HEADERS = erased(headers);
      Class<?> list = headers.type().returnType();
      COUNT = erased(method(list, "size"));
      NAME = erased(method(list, "getName", int.class));
      VALUE = erased(method(list, "getValue", int.class));
      Class<?> text = Class.forName("org.apache.tomcat.util.buf.MessageBytes");
      UNDECODED = text.getField("T_BYTES").getInt(null);
      TYPE = erased(method(text, "getType"));
      CHUNK = erased(method(text, "getByteChunk"));
      Class<?> chunk = Class.forName("org.apache.tomcat.util.buf.ByteChunk");
      CHARSET = erased(method(chunk, "getCharset"));
      BUFFER = erased(method(chunk, "getBuffer"));
      START = erased(method(chunk, "getStart"));
      LENGTH = erased(method(chunk, "getLength"));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Tomcat's headers cannot be reached", e);
    }
  }

  /** What Tomcat had decoded, or null where the text is in the bytes. */
  private final @Nullable String[] decoded;

  /** Where each text ends in the bytes, and the next begins. */
  private final int[] ends;

  private final byte[] bytes;

  private TomcatHeaders(Object headers) throws Throwable {
    int count = 2 * (int) COUNT.invokeExact(headers);
    decoded = new String[count];
    ends = new int[count];
    int length = 0;
    for (int i = 0; i < count; i++) {
      Object text = text(headers, i);
      Object chunk = (Object) CHUNK.invokeExact(text);
      if ((int) TYPE.invokeExact(text) == UNDECODED
          && (Object) CHARSET.invokeExact(chunk) == ISO_8859_1) {
        length += (int) LENGTH.invokeExact(chunk);
      } else {
        decoded[i] = String.valueOf(text);
      }
      ends[i] = length;
    }
    bytes = new byte[length];
    for (int i = 0; i < count; i++) {
      if (ends[i] > start(i)) {
        Object chunk = (Object) CHUNK.invokeExact(text(headers, i));
        Object buffer = (Object) BUFFER.invokeExact(chunk);
        System.arraycopy(
            buffer, (int) START.invokeExact(chunk), bytes, start(i), ends[i] - start(i));
      }
    }
  }

  private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    return MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters));
  }

  private static MethodHandle erased(MethodHandle handle) {
    return handle.asType(handle.type().erase());
  }

  /** Does nothing but initialise the class. */
  static void link() {}

  /** Returns a copy, or null if the request is of another class or has been recycled. */
  static @Nullable List<String> of(HttpServletRequest request) {
    try {
      return request.getClass() == FACADE
          ? new TomcatHeaders((Object) HEADERS.invokeExact((Object) request))
          : null;
    } catch (Error failure) {
      throw failure;
    } catch (Throwable recycled) {
      return null;
    }
  }

  private static Object text(Object headers, int index) throws Throwable {
    return index % 2 == 0
        ? (Object) NAME.invokeExact(headers, index / 2)
        : (Object) VALUE.invokeExact(headers, index / 2);
  }

  private int start(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  @Override
  public String get(int index) {
    String known = decoded[index];
    return known != null
        ? known
        : new String(bytes, start(index), ends[index] - start(index), ISO_8859_1);
  }

  @Override
  public int size() {
    return ends.length;
  }
}
