package dev.ambit.benchmarks.coroutines;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.State;

/**
 * One resume and one suspend of the JDK's internal {@code Continuation}: the floor for a fiber,
 * though unsound as one. Through constant handles, because this module compiles for Java 17.
 */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@Fork(jvmArgsAppend = "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED")
public class ContinuationBenchmark {
  private static final MethodHandle NEW;
  private static final MethodHandle RUN;
  private static final MethodHandle YIELD;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      Class<?> type = Class.forName("jdk.internal.vm.Continuation");
      Class<?> scopeType = Class.forName("jdk.internal.vm.ContinuationScope");
      Object scope = scopeType.getConstructor(String.class).newInstance("benchmark");
      NEW =
          lookup.unreflectConstructor(type.getConstructor(scopeType, Runnable.class)).bindTo(scope);
      RUN =
          lookup
              .unreflect(type.getMethod("run"))
              .asType(MethodType.methodType(void.class, Object.class));
      YIELD =
          MethodHandles.dropReturn(
              lookup.unreflect(type.getMethod("yield", scopeType)).bindTo(scope));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Continuation needs Java 21", e);
    }
  }

  private final Object continuation = create();

  private static Object create() {
    try {
      return NEW.invoke((Runnable) ContinuationBenchmark::yieldForEver);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static void yieldForEver() {
    try {
      while (true) {
        YIELD.invokeExact();
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  @Benchmark
  public void raw() throws Throwable {
    RUN.invokeExact(continuation);
  }
}
