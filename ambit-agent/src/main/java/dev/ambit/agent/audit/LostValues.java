package dev.ambit.agent.audit;

import dev.ambit.agent.weave.WeakTable;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.TaskSlot;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Finds the thread locals that tasks should have been handed.
 *
 * <p>Each value that a scope's code sets or finds leaves a {@link Mark} among its task values. The
 * mark follows hand-offs as the value would if it were carried. So a read on another thread that
 * disagrees with the mark has lost the value.
 *
 * <p>Most such reads are harmless, and two rules leave those out. A read that the same thread
 * follows with a write is of a cache being filled, a counter or a value being saved. And a variable
 * must be seen to come and go: one that is only ever filled when it is found empty is a cache.
 */
final class LostValues {
  private final WeakTable watched = new WeakTable();
  private final Map<String, Subject> subjects = new ConcurrentHashMap<>();

  /** What is known of the thread locals in one field. */
  private static final class Subject {
    final String name;
    final boolean ignored;
    final Sites sets = new Sites();
    final Sites lostAfterSet = new Sites();
    final Sites lostAfterRead = new Sites();
    volatile boolean cleared;
    volatile boolean replaced;
    volatile String boundBy = "";

    /** Takes {@code class#field}, or if that is not known, the class that first set one. */
    Subject(String name) {
      this.name = name;
      this.ignored = name.isEmpty() || Known.has(name);
    }

    void lookAt(@Nullable Object value) {
      String type = value == null || !boundBy.isEmpty() ? "" : ThreadBound.typeIn(value);
      if (!type.isEmpty()) {
        boundBy = type;
      }
    }
  }

  /** One thread local. It must not refer to it. */
  @SuppressWarnings("ThreadLocalUsage") // One for each of the program's.
  private static final class Watched {
    final Subject subject;
    final TaskSlot marks = new TaskSlot();

    /** A thread's latest use of the variable, if that was a read. */
    final ThreadLocal<@Nullable Read> lastRead = new ThreadLocal<>();

    Watched(Subject subject) {
      this.subject = subject;
    }
  }

  private record Mark(WeakReference<Object> value, long thread, boolean wasSet) {
    Mark(Object value, boolean wasSet) {
      this(new WeakReference<>(value), Thread.currentThread().getId(), wasSet);
    }

    boolean isOwn() {
      return thread == Thread.currentThread().getId();
    }
  }

  /** The scope is known by its hash, so that an idle thread does not keep it. */
  private record Read(int scope, @Nullable AtomicInteger countedAsLost) {}

  /** The first field to hold a variable is its own. */
  void named(Object variable, String field) {
    watch(variable, field);
  }

  private Watched watch(Object variable, String name) {
    return (Watched)
        watched.putIfAbsent(variable, new Watched(subjects.computeIfAbsent(name, Subject::new)));
  }

  void set(Object variable, @Nullable Object value) {
    Watched known = (Watched) watched.get(variable);
    if (known == null && value != null && Audit.inScope()) {
      known = watch(variable, isJdks(variable) ? "" : Sites.callingClass());
    }
    if (known == null || known.subject.ignored) {
      return;
    }
    Subject subject = known.subject;
    if (value == null) {
      subject.cleared = true;
    }
    if (!Audit.inScope()) {
      return;
    }
    Read read = known.lastRead.get();
    known.lastRead.remove();
    if (value != null) {
      if (read == null || read.scope != scopeHash()) {
        subject.replaced = true;
      } else if (read.countedAsLost != null) {
        read.countedAsLost.decrementAndGet();
      }
      if (known.marks.get() instanceof Mark mark && mark.wasSet && mark.isOwn()) {
        subject.replaced = true;
      }
      subject.lookAt(value);
      subject.sets.addCaller();
    }
    known.marks.set(value == null ? null : new Mark(value, true));
  }

  /** The class that called into the JDK says nothing of a variable that the JDK sets. */
  private static boolean isJdks(Object variable) {
    return variable.getClass().getClassLoader() == null
        && StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .dropWhile(name -> !name.equals("java.lang.ThreadLocal"))
                        .dropWhile(name -> name.equals("java.lang.ThreadLocal"))
                        .findFirst()
                        .filter(Known::has)
                        .isPresent());
  }

  void read(Object variable, @Nullable Object value) {
    if (!(watched.get(variable) instanceof Watched known)
        || known.subject.ignored
        || !Audit.inScope()) {
      return;
    }
    Subject subject = known.subject;
    AtomicInteger lost = null;
    if (!(known.marks.get() instanceof Mark mark)) {
      known.marks.set(value == null ? null : new Mark(value, false));
    } else if (mark.isOwn()) {
      subject.lookAt(value);
    } else if (value == null || !mark.value.refersTo(value)) {
      subject.lookAt(mark.value.get());
      lost = (mark.wasSet ? subject.lostAfterSet : subject.lostAfterRead).addCaller();
    }
    known.lastRead.set(new Read(scopeHash(), lost));
  }

  private static int scopeHash() {
    return System.identityHashCode(ScopeState.current());
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (Subject subject : subjects.values()) {
      List<String> lost = new ArrayList<>();
      if (subject.cleared || subject.replaced) {
        lost.addAll(subject.lostAfterSet.describe("missed"));
      }
      // An initial value that operations fill and remove, or one that is set around their scopes.
      if (subject.cleared && !subject.sets.any()) {
        lost.addAll(subject.lostAfterRead.describe("missed"));
      }
      if (!lost.isEmpty()) {
        lost.addAll(0, subject.sets.describe("set"));
        findings.add(describe(subject, lost));
      }
    }
    return findings;
  }

  private static Finding describe(Subject subject, List<String> evidence) {
    if (!subject.boundBy.isEmpty()) {
      return Finding.note(
          "Tasks do not get "
              + subject.name
              + ". Leave it so: its "
              + subject.boundBy
              + " belongs to one thread.",
          evidence);
    } else if (!subject.name.contains("#")) {
      return Finding.note(
          "Tasks do not get a ThreadLocal that "
              + subject.name
              + " sets, and its field is not known. Give it to TaskLocal.adopt.",
          evidence);
    }
    return Finding.rule(
        "carry " + subject.name,
        "An operation had a value in this ThreadLocal, and its task found none or another.",
        evidence);
  }
}
