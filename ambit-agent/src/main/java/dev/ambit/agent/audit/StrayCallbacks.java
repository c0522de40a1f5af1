package dev.ambit.agent.audit;

import dev.ambit.agent.weave.WeakTable;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OperationState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the callbacks that one operation gave to a method that keeps them, and that another
 * operation, or the root, then called. They are watched by identity and are never wrapped.
 */
final class StrayCallbacks {
  private final WeakTable kept = new WeakTable();
  private final Map<String, Keeper> keepers = new ConcurrentHashMap<>();

  /** What is known of one argument of one method. */
  private record Keeper(String rule, Sites given, Sites runByOther, Sites runByRoot) {
    Keeper(String rule) {
      this(rule, new Sites(), new Sites(), new Sites());
    }

    boolean isInPackageOf(String className) {
      String owner = rule.substring(rule.indexOf(' ') + 1, rule.indexOf('#'));
      return folder(owner).equals(folder(className));
    }

    private static String folder(String className) {
      return className.substring(0, className.lastIndexOf('.') + 1);
    }
  }

  /** A callback's first keeper, and all who have given it. A constant lambda has many. */
  private record Kept(Keeper keeper, Set<Object> givers) {}

  void given(Object callback, String rule) {
    Kept known = (Kept) kept.get(callback);
    if (known == null && Audit.inScope()) {
      Keeper keeper = keepers.computeIfAbsent(rule, Keeper::new);
      keeper.given.addCaller();
      Set<Object> givers = Collections.newSetFromMap(new WeakHashMap<>(2));
      known =
          (Kept) kept.putIfAbsent(callback, new Kept(keeper, Collections.synchronizedSet(givers)));
    }
    if (known != null && known.keeper.rule.equals(rule)) {
      known.givers.add(owner());
    }
  }

  void calling(Object callback) {
    if (kept.get(callback) instanceof Kept known && !known.givers.contains(owner())) {
      Class<?> type = callback.getClass();
      // An object of a named class may be a service, which anyone may call for its own reasons.
      if (type.isHidden()
          || type.isAnonymousClass()
          || known.keeper.isInPackageOf(Sites.callingClass())) {
        (Audit.inScope() ? known.keeper.runByOther : known.keeper.runByRoot).addCaller();
      }
    }
  }

  private static Object owner() {
    ScopeState scope = ScopeState.current();
    OperationState operation = scope.operation();
    return operation == null ? scope : operation;
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (Keeper keeper : keepers.values()) {
      if (keeper.runByOther.any() || keeper.runByRoot.any()) {
        List<String> evidence = new ArrayList<>(keeper.given.describe("given"));
        evidence.addAll(keeper.runByOther.describe("run by another operation"));
        evidence.addAll(keeper.runByRoot.describe("run by the root"));
        findings.add(
            Finding.rule(
                keeper.rule,
                "An operation gave this method a callback, which then ran outside it.",
                evidence));
      }
    }
    return findings;
  }
}
