package dev.ambit.agent.rules;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Hook.Point;
import dev.ambit.agent.weave.Hook.Versions;
import dev.ambit.agent.weave.Misfit;
import dev.ambit.agent.weave.Operand;
import dev.ambit.engine.frames.Handoff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table says of one class.
 *
 * <p>A verb says what a hand-off is. It places its own clean-up, and leaves a <em>fence</em>: what
 * stands in for it where its {@link Feature} does not fit. A fence needs no other hook, and can
 * only lose a scope. The raw hooks below the verbs leave none.
 *
 * <p>A method's bare name means all its overloads; adding the start of a descriptor, as in {@code
 * "run(Ljava/lang/Runnable;"}, narrows that. Each named method must exist, unless its name begins
 * with {@code ?}. A site is the end of a call's or a field's "owner.name", such as {@code
 * "Queue.offer"}.
 *
 * <p>Each verb, and each call of {@link #method}, begins a <em>chain</em>, which the raw hooks that
 * follow it join. A chain has a SAVED of its own. Hooks at one point run in the order given, except
 * that chains are left in the reverse of the order in which they were entered.
 */
public final class ClassHooks {
  private final String name;
  final List<Hook> hooks = new ArrayList<>();
  final List<Hook> fences = new ArrayList<>();
  final List<String> needed = new ArrayList<>();

  /** A class without which this one may be absent. */
  @Nullable String marker;

  private boolean attaches;
  private boolean captures;
  private boolean unheard;
  private String[] methods = {};
  private Object chain = new Object();
  private int chainStart;
  private Versions versions = Versions.ALL;

  /** Takes a name with slashes. One that ends in {@code *} means all that begin so. */
  public ClassHooks(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  // Shared work

  /** These methods serve everyone, and run in the root. A constructor does from its super call. */
  public ClassHooks shared(String... names) {
    return runIn(call(Handoff.class, "enterRoot"), names);
  }

  /** As {@link #shared}, for a place where running a change listener is not safe. */
  public ClassHooks sharedUnheard(String... names) {
    unheard = true;
    return around(call(Unheard.class, "enterRoot"), call(Unheard.class, "exit", SAVED), names)
        .asOwnFence();
  }

  /** A call, and the rest of the method after it, run in the root. */
  public ClassHooks sharedFrom(String method, String site) {
    return method(method)
        .beforeCall(site, call(Root.class, "leaveScope", SAVED).into(SAVED))
        .onExit(call(Root.class, "returnToScope", SAVED))
        .asOwnFence();
  }

  /** The method runs in the root while it has yet to fill a field. */
  public ClassHooks sharedWhileNull(String method, String field) {
    Action leave = call(Root.class, "leaveScopeIfNull", Operand.field(field));
    return fence(method).around(leave, call(Root.class, "returnToScope", SAVED), method);
  }

  // Callbacks

  /** An argument, of any interface type, runs in the caller's scope as often as it is called. */
  public ClassHooks callback(int index, String... names) {
    return wrap("callback", index, names).asOwnFence();
  }

  /** As {@link #callback}, for one that is called once but may be kept for longer. */
  public ClassHooks callbackOnce(int index, String... names) {
    return wrap("once", index, names).asOwnFence();
  }

  /** Each object is made for one caller: these methods run in the scope that constructed it. */
  public ClassHooks owned(String... names) {
    if (!captures) {
      captures = true;
      // Optional, so that it is the named methods which say whether the class must exist.
      withAttachment().method("?<init>").onReturn(call(Tokens.class, "capture", THIS));
    }
    return runIn(call(Tokens.class, "enter", THIS), names);
  }

  /** As {@link #owned}, for the methods after which the object has no more use for its scope. */
  public ClassHooks ownedLast(String... names) {
    // A handler that another rule has added to the method does not keep THIS.
    return around(call(Tokens.class, "remember", THIS), call(Tokens.class, "drop", SAVED), names)
        .owned(names);
  }

  // Queued work

  /** As {@link #callbackOnce}, and it holds its operation until it has run or is thrown away. */
  public ClassHooks queued(int index, String... names) {
    return wrap("queued", index, names)
        .onEntry(call(Tokens.class, "remember", argument(index)).into(SAVED))
        .onThrow(call(Callback.class, "refused", SAVED))
        .asOwnFence();
  }

  /** The object was given a token when it was queued. These methods use it up. */
  public ClassHooks redeems(String... names) {
    return withAttachment().runIn(call(Tokens.class, "redeem", THIS), names);
  }

  /** The object is a task's holder, which is either run or disposed of. */
  public ClassHooks holder() {
    return redeems("run").method("dispose").onEntry(call(Tokens.class, "drop", THIS));
  }

  // Drain loops

  /** The method gives a pool the task that drains everyone's queue. Raw hooks may follow. */
  public ClassHooks startsDrain(String method) {
    Action start = call(Trampolines.class, "startDrain", RECEIVER, callArgument(0));
    return method(method).insteadOfCall("Executor.execute", start).asOwnFence();
  }

  /**
   * As {@link #startsDrain}, in a class that is its own loop and is stuck for good if it throws.
   */
  public ClassHooks drainLoop(String submitting) {
    return withAttachment()
        .method("run")
        .onThrow(call(Backlog.class, "strand", THIS))
        .startsDrain(submitting)
        .beforeCall("Executor.execute", call(Tokens.class, "remember", THIS).into(SAVED))
        .onThrow(call(Backlog.class, "strand", SAVED));
  }

  // The parts of which verbs are made

  /** These methods run in the frame that an action enters through {@code Handoff.enter}. */
  public ClassHooks runIn(Action entering, String... names) {
    return fence(names).around(entering, call(Handoff.class, "exit", SAVED), names);
  }

  /** Calls one action on entry, and another, which finds that one's result SAVED, at every exit. */
  public ClassHooks around(Action entering, Action leaving, String... names) {
    return method(names).onEntry(entering.into(SAVED)).onExit(leaving);
  }

  /** Where the feature does not fit, these methods run in the root. */
  public ClassHooks fence(String... names) {
    around(call(Handoff.class, "enterRoot"), call(Handoff.class, "exit", SAVED), names);
    asOwnFence().hooks.subList(chainStart, hooks.size()).clear();
    return this;
  }

  private ClassHooks wrap(String how, int index, String... names) {
    Action wrap = call(Callback.class, how, Operand.interfaceOf(index), argument(index));
    return method(names).onEntry(wrap.into(argument(index)));
  }

  /** Makes the present chain, as far as it has been given, its own fence. */
  private ClassHooks asOwnFence() {
    fences.addAll(hooks.subList(chainStart, hooks.size()));
    return this;
  }

  /** Gives the class a field for an {@code Attachment}, if it is not loaded yet. */
  public ClassHooks withAttachment() {
    attaches = true;
    return this;
  }

  /** The class must declare these fields and methods, which a helper reaches by reflection. */
  public ClassHooks needs(String... members) {
    Collections.addAll(needed, members);
    return this;
  }

  // Versions. Unlike a ?, these still give a warning when a later version renames the method.

  /**
   * The hooks that follow need a place only where a class exists. So does this class, if it has no
   * hooks yet.
   *
   * @param marker a class of the library's public API that is no older than what they hook
   */
  public ClassHooks since(String marker) {
    this.marker = hooks.isEmpty() ? marker : this.marker;
    versions = new Versions(marker, null);
    return this;
  }

  /** The hooks that follow need no place while this class has the member that theirs replaced. */
  public ClassHooks formerly(String member) {
    versions = new Versions(null, member);
    return this;
  }

  // Raw hooks

  /** Names the methods that the next raw hooks are for. */
  public ClassHooks method(String... names) {
    methods = names.clone();
    chain = new Object();
    chainStart = hooks.size();
    return this;
  }

  public ClassHooks onEntry(Action action) {
    return add(Point.ENTRY, "", action, null);
  }

  /** In a constructor that calls another of its class, only that other one is hooked. */
  public ClassHooks onReturn(Action action) {
    return add(Point.RETURN, "", action, null);
  }

  public ClassHooks onThrow(Action action) {
    return add(Point.THROW, "", action, null);
  }

  /** Runs at the start of each of the method's own {@code catch} blocks. */
  public ClassHooks onCatch(Action action) {
    return add(Point.CATCH, "", action, null);
  }

  public ClassHooks onExit(Action action) {
    return onReturn(action).onThrow(action);
  }

  /** If the condition is true on entry, returns the replacement's result and does nothing else. */
  public ClassHooks divert(Action condition, Action replacement) {
    return add(Point.DIVERT, "", replacement, condition);
  }

  /**
   * After the chain's hooks at entry, makes the same call on the object that the action returns, in
   * place of the method's own code. If that is null, the method goes on as usual.
   */
  public ClassHooks forward(Action target) {
    return add(Point.FORWARD, "", target, null);
  }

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

  public ClassHooks beforeWrite(String site, Action action) {
    return add(Point.BEFORE_WRITE, site, action, null);
  }

  private ClassHooks add(Point point, String site, Action action, @Nullable Action condition) {
    for (String method : methods) {
      boolean optional = method.charAt(0) == '?';
      String named = method.substring(optional ? 1 : 0);
      hooks.add(new Hook(named, chain, point, site, action, condition, optional, versions));
    }
    return this;
  }

  // Applying them

  public boolean isEmpty() {
    return hooks.isEmpty();
  }

  /** Returns a weaver that will apply the hooks to a file. */
  public ClassWeaver weaverOf(ClassFile file) {
    return weaver(file, hooks);
  }

  private ClassWeaver weaver(ClassFile file, List<Hook> chosen) {
    ClassWeaver weaver = new ClassWeaver(file, chosen);
    if (attaches) {
      weaver.requestAttachmentField();
    }
    return weaver;
  }

  /**
   * Applies the fences. If one has no place, what it stood for may now be in any method, so they
   * all run in the root, and this returns false.
   */
  boolean applyFences(ClassFile file) {
    try {
      weaver(file, fences).weave();
      return true;
    } catch (Misfit moved) {
      ClassHooks all = new ClassHooks(name);
      String[] every = {"?" + Hook.EVERY_METHOD, "?<clinit>"};
      weaver(file, (unheard ? all.sharedUnheard(every) : all.shared(every[0])).hooks).weave();
      return false;
    }
  }

  /** Returns whether the feature cannot work without this class. */
  boolean isRequired() {
    for (Hook hook : hooks) {
      if (!hook.optional()) {
        return true;
      }
    }
    return hooks.isEmpty();
  }
}
