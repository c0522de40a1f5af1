package dev.ambit.engine.frames;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** An iterator whose source does all its work in one scope. */
public final class BoundIterator<T extends @Nullable Object> extends Strand implements Iterator<T> {
  private final Iterator<T> source;

  public BoundIterator(@Nullable Frame frame, Iterator<T> source) {
    super(frame);
    this.source = source instanceof BoundIterator<T> bound ? bound.source : source;
  }

  @Override
  public boolean hasNext() {
    return step(source::hasNext);
  }

  @Override
  public T next() {
    return step(source::next);
  }

  @Override
  public void remove() {
    run(source::remove);
  }
}
