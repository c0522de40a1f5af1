package dev.ambit.spring;

import jakarta.servlet.ServletRequest;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a request's attributes. Every request needs one and few are read, so it is only a list
 * until then. Tomcat's are taken from its own map, since listing them through the Servlet API
 * copies that map and then searches two for each name. The lease's lock guards it.
 */
final class Attributes {
  private static final String TOMCATS = "org.apache.catalina.connector.RequestFacade";

  /** From Tomcat's request to its map; null if that cannot be reached. */
  private static final @Nullable MethodHandle TOMCATS_MAP = tomcatsMap();

  /** Names and values in turn. */
  private final List<Object> pairs;

  private @Nullable Map<String, Object> map;

  Attributes(ServletRequest request) {
    Map<?, ?> own = containersOwn(request);
    pairs = new ArrayList<>(own == null ? 32 : 2 * own.size());
    if (own != null) {
      own.forEach(this::add);
      return;
    }
    for (Enumeration<String> names = request.getAttributeNames(); names.hasMoreElements(); ) {
      String name = names.nextElement();
      add(name, request.getAttribute(name));
    }
  }

  private static @Nullable MethodHandle tomcatsMap() {
    try {
      MethodHandle request = getter(Class.forName(TOMCATS), "request");
      MethodHandle map = getter(request.type().returnType(), "attributes");
      MethodHandle both = MethodHandles.filterReturnValue(request, map);
      return both.asType(both.type().erase());
    } catch (ReflectiveOperationException | RuntimeException absentOrClosed) {
      return null;
    }
  }

  private static MethodHandle getter(Class<?> owner, String name)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return MethodHandles.lookup().unreflectGetter(field);
  }

  /** Returns the live map of a request that is Tomcat's own, or else null. */
  static @Nullable Map<?, ?> containersOwn(ServletRequest request) {
    if (TOMCATS_MAP == null || !request.getClass().getName().equals(TOMCATS)) {
      return null;
    }
    if (request.isSecure()) {
      // Tomcat adds the connection's TLS attributes when it is asked for one, or for the names.
      Object unused = request.getAttribute("jakarta.servlet.request.X509Certificate");
    }
    try {
      return (Object) TOMCATS_MAP.invokeExact((Object) request) instanceof Map<?, ?> map
          ? map
          : null;
    } catch (Error failure) {
      throw failure;
    } catch (Throwable recycled) {
      return null;
    }
  }

  private void add(Object name, @Nullable Object value) {
    if (value != null) {
      pairs.add(name);
      pairs.add(value);
    }
  }

  /** Returns the attributes, which the caller may change. */
  Map<String, Object> map() {
    if (map == null) {
      map = new HashMap<>();
      for (int i = 0; i < pairs.size(); i += 2) {
        map.put((String) pairs.get(i), pairs.get(i + 1));
      }
      pairs.clear();
    }
    return map;
  }
}
