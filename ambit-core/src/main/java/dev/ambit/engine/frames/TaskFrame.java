package dev.ambit.engine.frames;

import dev.ambit.engine.variables.Box;
import org.jspecify.annotations.Nullable;

/**
 * A frame that a task has made. Only such a one can be a draft, so a scope needs no room for that.
 */
public class TaskFrame extends Frame {
  /** While this is a draft, the mark of the boxes that are its alone. */
  public Box.@Nullable Marker draft;

  TaskFrame(ScopeState scope, @Nullable Box[] values) {
    super(scope, values);
  }

  /** Returns a frame's mark, or null unless it is a draft. */
  public static Box.@Nullable Marker draftOf(@Nullable Frame frame) {
    return frame instanceof TaskFrame written ? written.draft : null;
  }
}
