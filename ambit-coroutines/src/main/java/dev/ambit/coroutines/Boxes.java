package dev.ambit.coroutines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Defines the classes behind {@link Activation#box}, each once and beside the body that asks. */
final class Boxes {
  /** For each body's class, the constructors by class file. */
  private static final ClassValue<Map<String, MethodHandle>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Map<String, MethodHandle> computeValue(Class<?> body) {
          return new ConcurrentHashMap<>();
        }
      };

  private Boxes() {}

  static Object of(@Nullable Object value, Lookup body, String classFile) throws Throwable {
    return CONSTRUCTORS
        .get(body.lookupClass())
        .computeIfAbsent(classFile, absent -> define(body, classFile))
        .invoke(value);
  }

  private static MethodHandle define(Lookup body, String classFile) {
    try {
      Class<?> box = body.defineClass(classFile.getBytes(ISO_8859_1));
      return body.unreflectConstructor(box.getDeclaredConstructors()[0]);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot define a class beside " + body.lookupClass(), e);
    }
  }
}
