package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Hook.Point;
import dev.ambit.agent.weave.Hook.Versions;
import dev.ambit.agent.weave.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table or a rewriter says of one class. Each verb and raw hook is for the methods that were
 * last named; {@code docs/tables.md} says what each means.
 *
 * <p>A verb says what a hand-off is. It places its own clean-up, and leaves a <em>fence</em>: what
 * stands in for it where its {@link Feature} does not fit. A fence needs no other hook, and can
 * only lose a scope. Raw hooks leave none.
 *
 * <p>Each verb, and each call of {@link #method}, begins a <em>chain</em>, which the raw hooks that
 * follow it join. A chain has a {@code saved} of its own. Hooks at one point run in the order
 * given, except that chains are left in the reverse of the order in which they were entered.
 */
public final class ClassHooks {
  final String name;
  final List<Hook> hooks = new ArrayList<>();
  final List<Hook> fences = new ArrayList<>();

  /** The fields and methods that a helper reaches by reflection. */
  final List<String> needed = new ArrayList<>();

  /** A class without which this one may be absent. */
  @Nullable String marker;

  Versions versions = Versions.ALL;
  boolean unheard;
  private boolean attaches;
  private boolean captures;
  private String[] methods = {};
  private Object chain = new Object();
  private int chainStart;

  /** Takes a name with slashes. One that ends in {@code *} means all that begin so. */
  public ClassHooks(String name) {
    this.name = name;
  }

  /** Adds the verb that a table or a rule file calls so. Only some use an argument's index. */
  void addVerb(String word, int index) {
    switch (word) {
      case "method" -> {}
      case "fence" -> fence();
      case "shared" -> shared();
      case "shared-unheard" -> sharedUnheard();
      case "callback" -> callback(index);
      case "callback-once" -> callbackOnce(index);
      case "owned" -> owned();
      case "owned-last" -> ownedLast();
      case "queued" -> queued(index);
      case "redeems" -> redeems();
      case "starts-drain" -> startsDrain();
      case "drain-loop" -> drainLoop();
      default -> throw new IllegalArgumentException(word + " is no verb, or lacks its argument");
    }
  }

  // Shared work

  public ClassHooks shared() {
    return runIn(Action.parse("Handoff.enterRoot()"));
  }

  public ClassHooks sharedUnheard() {
    unheard = true;
    return around("Unheard.enterRoot()", "Unheard.exit(saved)").asOwnFence();
  }

  ClassHooks sharedFrom(String site) {
    method(methods).on(Point.BEFORE, site, Action.parse("saved = Detours.toRoot(saved)"));
    return onExit(Action.parse("Detours.end(saved)")).asOwnFence();
  }

  ClassHooks sharedWhileNull(String field) {
    return fence().around("Detours.toRootIfNull(this." + field + ")", "Detours.end(saved)");
  }

  // Callbacks

  private ClassHooks callback(int index) {
    return wrap("callback", "arg" + index).asOwnFence();
  }

  private ClassHooks callbackOnce(int index) {
    return wrap("once", "arg" + index).asOwnFence();
  }

  private ClassHooks owned() {
    String[] named = methods;
    if (!captures) {
      captures = true;
      // Optional, so that it is the named methods which say whether the class must exist.
      withAttachment().method("?<init>").on(Point.RETURN, Action.parse("Tokens.capture(this)"));
    }
    return method(named).runIn(Action.parse("Tokens.enter(this)"));
  }

  private ClassHooks ownedLast() {
    // A handler that another rule has added to the method does not keep this.
    return around("Tokens.remember(this)", "Tokens.drop(saved)").owned();
  }

  // Queued work

  private ClassHooks queued(int index) {
    return wrap("queued", "arg" + index)
        .on(Point.ENTRY, Action.parse("saved = Tokens.remember(arg" + index + ")"))
        .on(Point.THROW, Action.parse("Callback.refused(saved)"))
        .asOwnFence();
  }

  private ClassHooks redeems() {
    return withAttachment().runIn(Action.parse("Tokens.redeem(this)"));
  }

  ClassHooks holder() {
    method("run").redeems();
    return method("dispose").on(Point.ENTRY, Action.parse("Tokens.drop(this)"));
  }

  // Drain loops

  private ClassHooks startsDrain() {
    Action start = Action.parse("Trampolines.startDrain(receiver, passed0)");
    return method(methods).on(Point.INSTEAD, "Executor.execute", start).asOwnFence();
  }

  private ClassHooks drainLoop() {
    String[] submitting = methods;
    withAttachment().method("run").on(Point.THROW, Action.parse("Backlog.strand(this)"));
    return method(submitting)
        .startsDrain()
        .on(Point.BEFORE, "Executor.execute", Action.parse("saved = Tokens.remember(this)"))
        .on(Point.THROW, Action.parse("Backlog.strand(saved)"));
  }

  // The parts of which verbs are made

  /** The methods run in the frame that an action enters through {@code Handoff.enter}. */
  ClassHooks runIn(Action entering) {
    return fence().around(entering, Action.parse("Handoff.exit(saved)"));
  }

  /** Calls one action on entry, and another, which finds that one's result saved, at every exit. */
  public ClassHooks around(Action entering, Action leaving) {
    return method(methods).on(Point.ENTRY, entering.into(Operand.SAVED)).onExit(leaving);
  }

  private ClassHooks around(String entering, String leaving) {
    return around(Action.parse(entering), Action.parse(leaving));
  }

  /** Where the feature does not fit, the methods run in the root. */
  private ClassHooks fence() {
    around("Handoff.enterRoot()", "Handoff.exit(saved)").asOwnFence();
    hooks.subList(chainStart, hooks.size()).clear();
    return this;
  }

  private ClassHooks wrap(String how, String argument) {
    String call = "Callback." + how + "(" + argument + ".class, " + argument + ")";
    return method(methods).on(Point.ENTRY, Action.parse(argument + " = " + call));
  }

  /** Makes the present chain, as far as it has been given, its own fence. */
  private ClassHooks asOwnFence() {
    fences.addAll(hooks.subList(chainStart, hooks.size()));
    return this;
  }

  /** Gives the class a field for an {@code Attachment}, if it is not loaded yet. */
  ClassHooks withAttachment() {
    attaches = true;
    return this;
  }

  // Raw hooks

  /** Names the methods that the next hooks are for. One that begins with ? need not exist. */
  public ClassHooks method(String... names) {
    methods = names.clone();
    chain = new Object();
    chainStart = hooks.size();
    return this;
  }

  public ClassHooks onExit(Action action) {
    return on(Point.RETURN, action).on(Point.THROW, action);
  }

  public ClassHooks on(Point point, Action action) {
    return on(point, "", action);
  }

  /** Takes the end of a call's or a field's "owner.name", such as {@code "Queue.offer"}. */
  public ClassHooks on(Point point, String site, Action action) {
    Rule.require(methods.length > 0, "no method has been named");
    Rule.require((point == Point.DIVERT) == (action.condition() != null), "only divert has an if");
    for (String method : methods) {
      boolean optional = method.charAt(0) == '?';
      String named = method.substring(optional ? 1 : 0);
      hooks.add(new Hook(named, chain, point, site, action, optional, versions));
    }
    return this;
  }

  // Applying them

  public boolean isEmpty() {
    return hooks.isEmpty();
  }

  /** Returns a weaver that will apply the hooks to a file. */
  public ClassWeaver weaverOf(ClassFile file) {
    return weaverOf(file, hooks);
  }

  ClassWeaver weaverOf(ClassFile file, List<Hook> chosen) {
    ClassWeaver weaver = new ClassWeaver(file, chosen);
    if (attaches) {
      weaver.requestAttachmentField();
    }
    return weaver;
  }

  /** Returns whether the feature cannot work without this class, among those of a loader. */
  boolean isExpectedOf(@Nullable ClassLoader loader) {
    boolean required = hooks.isEmpty();
    for (Hook hook : hooks) {
      required |= !hook.optional();
    }
    return required && (marker == null || ClassFile.exists(loader, marker));
  }
}
