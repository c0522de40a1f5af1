package dev.ambit.agent.ambient;

import dev.ambit.agent.ambient.Replacements.Replacement;
import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.io.PrintStream;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a call on {@code System.out} or {@code System.err} goes.
 *
 * <p>They are fields, so reading one cannot be hooked and all scopes read the same object: a {@link
 * StreamHandle} that asks this class on each call. One fixed handle would not do. Code saves the
 * field, replaces the stream, and later restores or writes to what it saved, and a fixed handle
 * could not say which of several streams that meant. So each replacement, in any scope, begins an
 * <em>epoch</em> and puts a new handle in the field. A handle stands for the stream that the
 * caller's scope had in its epoch, which is what the saved reference means in a plain JVM.
 *
 * <p>The exception is a handle from before the caller's isolation or capture began, such as one
 * that a logger keeps. It follows the present stream. Only if a replacement is itself writing to
 * it, or it is being restored, does it mean the stream at that beginning. Each such step goes to an
 * earlier epoch, so there is no loop.
 */
@InJavaBase
public final class Streams {
  private static final long PRESENT = Long.MAX_VALUE;

  /** Written under this class's lock. */
  private static volatile long epoch;

  private Streams() {}

  /** Returns the epoch of the handle that is in {@code System.out}. */
  static long outEpoch() {
    return System.out instanceof StreamHandle handle ? handle.epoch : epoch;
  }

  static synchronized long beginEpoch() {
    long now = epoch + 1;
    publish(new StreamHandle(true, now, unwrap(System.out)));
    publish(new StreamHandle(false, now, unwrap(System.err)));
    return now;
  }

  /** Hooks the class of a stream that code may write to directly. */
  static void hookClassOf(@Nullable PrintStream stream) {
    Class<?> type = stream == null ? PrintStream.class : stream.getClass();
    for (; type != PrintStream.class && type != StreamHandle.class; type = type.getSuperclass()) {
      Agent.get().install("ambient/stream.rules", type);
    }
  }

  public static void setOut(@Nullable PrintStream stream) {
    hookClassOf(own(true) == null ? null : stream);
    set(true, stream);
  }

  public static void setErr(@Nullable PrintStream stream) {
    hookClassOf(own(false) == null ? null : stream);
    set(false, stream);
  }

  /**
   * Returns the history that the caller's replacements go in, or null if they are the process's.
   */
  private static @Nullable Replacements own(boolean isOut) {
    Replacements isolated = isolated(isOut, ScopeState.current());
    OutputCapture capture = isOut ? OutputCapture.innermostOpen(Delivery.current()) : null;
    return capture == null || isInside(isolated, capture) ? isolated : capture.replacements;
  }

  /** Begins a call on any stream. Returns null unless another stream is to get the call. */
  public static @Nullable Object beginCall(PrintStream stream) {
    if (stream instanceof StreamHandle handle) {
      return handle.deliver();
    }
    StreamHandle standIn = KeptStreams.standIn(stream);
    return standIn == null ? null : route(standIn);
  }

  public static @Nullable PrintStream target(@Nullable Object begun) {
    return begun instanceof Delivery delivery ? delivery.target() : null;
  }

  /** So that the next call in a chain of them is routed too. */
  public static PrintStream result(@Nullable Object begun, PrintStream called, PrintStream result) {
    return begun == null ? result : called;
  }

  /**
   * Treats a call straight on the caller's replacement as one that came through a handle. Otherwise
   * what it passes on to an older handle would come back to it. Returns what ends the call.
   */
  public static @Nullable Object beginDirectCall(PrintStream stream) {
    if (ThreadCell.mine().frame == null) {
      return null;
    }
    Delivery out = beginDirectCall(true, stream);
    Delivery err = beginDirectCall(false, stream);
    return out == null ? err : out;
  }

  private static @Nullable Delivery beginDirectCall(boolean isOut, PrintStream stream) {
    Delivery outside = Delivery.current();
    if (outside != null
        && (outside.toProcess() || (isOut ? outside.out() : outside.err()) != null)) {
      return null;
    }
    Replacements own = own(isOut);
    Replacement present = own == null ? null : own.asOf(PRESENT);
    return present == null || present.stream() != stream
        ? null
        : Delivery.to(present, isOut, outside);
  }

  public static void endCall(@Nullable Object begun) {
    if (begun instanceof Delivery delivery) {
      delivery.close();
    }
  }

  private static synchronized void set(boolean isOut, @Nullable PrintStream stream) {
    long now = epoch + 1;
    Replacements own = own(isOut);
    if (own == null) {
      publish(new StreamHandle(isOut, now, unwrap(stream)));
      return;
    }
    StreamHandle saved =
        stream instanceof StreamHandle handle ? handle : KeptStreams.standIn(stream);
    if (saved != null && saved.isOut == isOut) {
      own.restore(saved.epoch, now);
    } else {
      own.replace(stream, now);
    }
    publish(new StreamHandle(isOut, now, unwrap(isOut ? System.out : System.err)));
  }

  static @Nullable PrintStream unwrap(@Nullable PrintStream stream) {
    return stream instanceof StreamHandle handle ? handle.process : stream;
  }

  private static void publish(StreamHandle handle) {
    try {
      Field field = System.class.getField(handle.isOut ? "out" : "err");
      Unsafe unsafe = Unsafe.getUnsafe();
      unsafe.putReferenceRelease(
          unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), handle);
    } catch (NoSuchFieldException e) {
      throw new LinkageError("System has no standard streams", e);
    }
    epoch = handle.epoch;
  }

  private static @Nullable Replacements isolated(boolean isOut, ScopeState scope) {
    Isolation isolation = Isolation.of(scope);
    return isolation == null ? null : isOut ? isolation.out : isolation.err;
  }

  private static boolean isInside(@Nullable Replacements isolated, OutputCapture capture) {
    return isolated != null && isolated.since > capture.replacements.since;
  }

  /** Begins a call on a handle. Returns null if it simply goes to the process's stream. */
  static @Nullable Delivery route(StreamHandle handle) {
    Frame frame = ThreadCell.mine().frame;
    if (frame == null) {
      return null;
    }
    Delivery outside = Delivery.current();
    Replacements isolated = isolated(handle.isOut, frame.scope);
    OutputCapture capture = handle.isOut ? OutputCapture.innermostOpen(outside) : null;
    if ((isolated == null && capture == null) || (outside != null && outside.toProcess())) {
      return null;
    }
    long captured = capture == null ? 0 : capture.replacements.since;
    long asOf = meaning(handle, Math.max(captured, isolated == null ? 0 : isolated.since), outside);
    Replacement target = isolated == null ? null : isolated.asOf(asOf);
    if (capture != null
        && (target == null || target.epoch() <= captured || !isInside(isolated, capture))) {
      target = capture.replacements.asOf(asOf);
      if (target == null) {
        return Delivery.direct(capture.sink);
      }
    }
    return target == null
        ? Delivery.toProcess(handle.process, outside)
        : Delivery.to(target, handle.isOut, outside);
  }

  /** Returns the epoch whose stream a handle stands for. */
  private static long meaning(StreamHandle handle, long began, @Nullable Delivery outside) {
    if (handle.epoch >= began) {
      return handle.epoch;
    }
    Replacement writer = outside == null ? null : handle.isOut ? outside.out() : outside.err();
    return writer == null
        ? PRESENT
        : Math.min(Math.max(handle.epoch, writer.floor()), writer.epoch() - 1);
  }
}
