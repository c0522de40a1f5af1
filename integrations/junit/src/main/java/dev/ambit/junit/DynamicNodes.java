package dev.ambit.junit;

import dev.ambit.Scope;
import java.util.Iterator;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Keeps the lazy parts of a test factory's result in the factory's scope. */
final class DynamicNodes {
  /** Whether containers have execution modes, as they do from JUnit 6.1. */
  private static final boolean HAVE_MODES =
      ReflectionSupport.findMethod(DynamicContainer.class, "getChildExecutionMode").isPresent();

  private DynamicNodes() {}

  /** Returns a result's nodes as a bound stream, or nothing for a result that JUnit will refuse. */
  static Optional<Stream<?>> bind(Scope scope, @Nullable Object result) {
    return scope.call(() -> streamOf(result)).map(nodes -> bindAll(scope, nodes));
  }

  private static Optional<Stream<?>> streamOf(@Nullable Object result) {
    if (result == null) {
      return Optional.empty();
    } else if (result instanceof Stream<?> stream) {
      return Optional.of(stream);
    } else if (result instanceof DynamicNode node) {
      return Optional.of(Stream.of(node));
    } else if (result instanceof Object[] array) {
      return Optional.of(Stream.of(array));
    } else if (result instanceof Iterable<?> iterable) {
      return Optional.of(StreamSupport.stream(iterable.spliterator(), false));
    } else if (result instanceof Iterator<?> iterator) {
      return Optional.of(
          StreamSupport.stream(
              Spliterators.spliteratorUnknownSize(iterator, Spliterator.ORDERED), false));
    }
    // Such as Kotlin's Sequence.
    return ReflectionSupport.findMethod(result.getClass(), "iterator")
        .filter(method -> Iterator.class.isAssignableFrom(method.getReturnType()))
        .flatMap(method -> streamOf(ReflectionSupport.invokeMethod(method, result)));
  }

  private static Stream<?> bindAll(Scope scope, Stream<?> nodes) {
    return scope
        .bind(nodes)
        .map(node -> node instanceof DynamicContainer container ? rebuild(scope, container) : node);
  }

  @SuppressWarnings("unchecked") // A container is replaced only by a container.
  private static DynamicContainer rebuild(Scope scope, DynamicContainer container) {
    var children = (Stream<DynamicNode>) bindAll(scope, container.getChildren());
    return HAVE_MODES
        ? WithModes.rebuild(container, children)
        : DynamicContainer.dynamicContainer(
            container.getDisplayName(), container.getTestSourceUri().orElse(null), children);
  }

  /** Not loaded on a JUnit that lacks what it calls. */
  private static final class WithModes {
    static DynamicContainer rebuild(DynamicContainer container, Stream<DynamicNode> children) {
      return DynamicContainer.dynamicContainer(
          copy -> {
            copy.displayName(container.getDisplayName()).children(children);
            container.getTestSourceUri().ifPresent(copy::testSourceUri);
            container.getExecutionMode().ifPresent(copy::executionMode);
            container.getChildExecutionMode().ifPresent(copy::childExecutionMode);
          });
    }
  }
}
