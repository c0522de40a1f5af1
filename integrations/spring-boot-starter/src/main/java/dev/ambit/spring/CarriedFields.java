package dev.ambit.spring;

import dev.ambit.TaskLocal;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Adopts the thread locals that {@code ambit.carry} names. */
final class CarriedFields {
  private CarriedFields() {}

  static void adopt(Environment environment, @Nullable ClassLoader loader) {
    Bindable<List<String>> names = Bindable.listOf(String.class);
    for (String name : Binder.get(environment).bind("ambit.carry", names).orElseGet(List::of)) {
      if (!name.isBlank()) {
        TaskLocal.adopt(find(name.strip(), loader));
      }
    }
  }

  private static ThreadLocal<?> find(String name, @Nullable ClassLoader loader) {
    String[] parts = name.split("\\s*#\\s*", -1);
    if (parts.length != 2) {
      throw StartFailure.badCarry(name, "is not of the form class#field");
    }
    if (!ClassUtils.isPresent(parts[0], loader)) {
      throw StartFailure.badCarry(name, "names a class that is not there");
    }
    Field field =
        ReflectionUtils.findField(ClassUtils.resolveClassName(parts[0], loader), parts[1]);
    if (field == null || !Modifier.isStatic(field.getModifiers())) {
      throw StartFailure.badCarry(name, "names no static field of that class");
    }
    ReflectionUtils.makeAccessible(field);
    if (ReflectionUtils.getField(field, null) instanceof ThreadLocal<?> variable) {
      return variable;
    }
    throw StartFailure.badCarry(name, "names a field that holds no ThreadLocal");
  }
}
