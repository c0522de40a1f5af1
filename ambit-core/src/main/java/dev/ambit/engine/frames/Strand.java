package dev.ambit.engine.frames;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The frame of something that runs in steps, such as an iterator or a generator. Each step begins
 * with the task values and open entries that the last one left. One thread at a time may use it.
 */
public class Strand {
  private @Nullable Frame frame;

  public Strand(@Nullable Frame frame) {
    this.frame = frame;
  }

  /** Returns the frame that the next step begins in. */
  public final @Nullable Frame frame() {
    return frame;
  }

  /** Begins a step, and returns what {@link #suspend} needs. */
  public final @Nullable Object resume(Cell cell) {
    return Handoff.enter(cell, frame);
  }

  /** Ends a step. */
  public final void suspend(Cell cell, @Nullable Object saved) {
    if (frame != cell.frame) {
      frame = cell.frame;
    }
    Handoff.exit(cell, saved);
  }

  /** Runs one step. */
  public final <T extends @Nullable Object> T step(Supplier<T> body) {
    Cell cell = Cell.current();
    Object saved = resume(cell);
    try {
      return body.get();
    } finally {
      suspend(cell, saved);
    }
  }

  /** Runs one step that has no result. */
  public final void run(Runnable body) {
    Cell cell = Cell.current();
    Object saved = resume(cell);
    try {
      body.run();
    } finally {
      suspend(cell, saved);
    }
  }
}
