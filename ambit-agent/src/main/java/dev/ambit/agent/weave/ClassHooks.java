package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.Hook.Point;
import dev.ambit.engine.Handoff;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of one class. Each call adds a hook to the methods that were last named, and hooks at
 * one point run in the order given. Every hook must find a place in each of those methods.
 */
public final class ClassHooks {
  private final String name;
  final List<Hook> hooks = new ArrayList<>();
  boolean attaches;

  private String[] methods = {};
  private boolean optional;

  public ClassHooks(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** Gives the class a field for an {@link Attachment}, if it is not loaded yet. */
  public ClassHooks withAttachment() {
    attaches = true;
    return this;
  }

  /**
   * Names the methods that the next hooks are for. A bare name means all its overloads; adding the
   * start of a descriptor, as in {@code "run(Ljava/lang/Runnable;"}, narrows that.
   */
  public ClassHooks method(String... names) {
    methods = names.clone();
    optional = false;
    return this;
  }

  /** As {@link #method}, for hooks that only some versions have a place for. */
  public ClassHooks methodIfPresent(String... names) {
    method(names);
    optional = true;
    return this;
  }

  public ClassHooks onEntry(Action action) {
    return add(Point.ENTRY, "", action, null);
  }

  /** In a constructor that calls another of its class, only that other one is hooked. */
  public ClassHooks onReturn(Action action) {
    return add(Point.RETURN, "", action, null);
  }

  /** Not for constructors. */
  public ClassHooks onThrow(Action action) {
    return add(Point.THROW, "", action, null);
  }

  public ClassHooks onExit(Action action) {
    return onReturn(action).onThrow(action);
  }

  /** Runs the whole method in the frame that an action enters through {@code Handoff.enter}. */
  public ClassHooks runIn(Action entering) {
    return onEntry(entering.into(Operand.SAVED))
        .onExit(Action.call(Handoff.class, "exit", Operand.SAVED));
  }

  public ClassHooks runInRoot() {
    return runIn(Action.call(Handoff.class, "enterRoot"));
  }

  /** As {@link #runInRoot}, for a place where running a change listener is not safe. */
  public ClassHooks runInRootUnheard() {
    return onEntry(Action.call(Unheard.class, "enterRoot").into(Operand.SAVED))
        .onExit(Action.call(Unheard.class, "exit", Operand.SAVED));
  }

  /** Runs a call, and the rest of the method after it, in the root. */
  public ClassHooks inRootFromCall(String site) {
    return beforeCall(
            site, Action.call(Stages.class, "leaveScope", Operand.SAVED).into(Operand.SAVED))
        .onExit(Action.call(Stages.class, "returnToScope", Operand.SAVED));
  }

  /**
   * When the condition is true on entry, returns the replacement's result and does nothing else.
   */
  public ClassHooks divert(Action condition, Action replacement) {
    return add(Point.DIVERT, "", replacement, condition);
  }

  /** The site is the end of the called method's "owner.name", such as {@code "Queue.offer"}. */
  public ClassHooks beforeCall(String site, Action action) {
    return add(Point.BEFORE_CALL, site, action, null);
  }

  /** The action's result stands for the call's. */
  public ClassHooks insteadOfCall(String site, Action action) {
    return add(Point.INSTEAD_OF_CALL, site, action, null);
  }

  /** Runs only if the call returns normally. */
  public ClassHooks afterCall(String site, Action action) {
    return add(Point.AFTER_CALL, site, action, null);
  }

  /** The site is the end of the instance field's "owner.name". */
  public ClassHooks beforeWrite(String site, Action action) {
    return add(Point.BEFORE_WRITE, site, action, null);
  }

  /** Returns whether the table cannot work without this class. */
  boolean isRequired() {
    for (Hook hook : hooks) {
      if (!hook.optional()) {
        return true;
      }
    }
    return false;
  }

  private ClassHooks add(Point point, String site, Action action, @Nullable Action condition) {
    for (String method : methods) {
      hooks.add(new Hook(method, point, site, action, condition, optional));
    }
    return this;
  }
}
