package dev.ambit.engine.frames;

import java.util.Comparator;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A spliterator that produces in one scope, and hands each element over in the consumer's. */
public final class BoundSpliterator<T extends @Nullable Object> extends Strand
    implements Spliterator<T> {
  private final Spliterator<T> source;

  private BoundSpliterator(@Nullable Frame frame, Spliterator<T> source) {
    super(frame);
    this.source = source;
  }

  /** Returns a stream of the source's elements, whose stages so far run in the given frame. */
  public static <T extends @Nullable Object> Stream<T> stream(
      @Nullable Frame frame, Stream<T> source) {
    Strand opening = new Strand(frame);
    BoundSpliterator<T> bound = new BoundSpliterator<>(frame, opening.step(source::spliterator));
    // Asking a parallel pipeline for its characteristics can run it, so that waits for the
    // consumer.
    Stream<T> stream =
        source.isParallel()
            ? StreamSupport.stream(() -> bound, ORDERED, true)
            : StreamSupport.stream(bound, false);
    return stream.onClose(() -> bound.run(source::close));
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    return produce(action, true);
  }

  @Override
  public void forEachRemaining(Consumer<? super T> action) {
    produce(action, false);
  }

  private boolean produce(Consumer<? super T> action, boolean justOne) {
    Cell cell = Cell.current();
    Strand consumer = new Strand(cell.frame);
    Consumer<T> handOver = element -> consumer.run(() -> action.accept(element));
    try {
      if (justOne) {
        return step(() -> source.tryAdvance(handOver));
      }
      run(() -> source.forEachRemaining(handOver));
      return false;
    } finally {
      // The consumer's stages are ordinary calls of its own, so what they wrote stays.
      cell.frame = consumer.frame();
    }
  }

  @Override
  public @Nullable Spliterator<T> trySplit() {
    return this.<@Nullable Spliterator<T>>step(
        () -> {
          Spliterator<T> prefix = source.trySplit();
          return prefix == null ? null : new BoundSpliterator<>(Cell.current().capture(), prefix);
        });
  }

  @Override
  public long estimateSize() {
    return step(source::estimateSize);
  }

  @Override
  public int characteristics() {
    return step(source::characteristics);
  }

  @Override
  public @Nullable Comparator<? super T> getComparator() {
    return source.getComparator();
  }
}
