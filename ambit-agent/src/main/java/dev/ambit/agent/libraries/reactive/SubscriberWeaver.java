package dev.ambit.agent.libraries.reactive;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Clue;
import dev.ambit.agent.weave.Outline;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Supertypes;
import dev.ambit.agent.weave.Transformer;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Applies {@code signals.rules} to classes that cannot be listed, because anyone may write one.
 *
 * <p>In the libraries' own packages a method's name is enough. Elsewhere a class may have a {@code
 * cancel} or a {@code poll} for purposes of its own, so a method is hooked only if it overrides one
 * that a type of those libraries declares. A class is rewritten before its supertypes are loaded,
 * so their files have to be read.
 */
public final class SubscriberWeaver implements Rewriter {
  /** The JVM has not yet checked that the chain of supertypes ends. */
  private static final int MAX_DEPTH = 32;

  private static final String[] PROTOCOLS = {
    "java.util.concurrent.Flow$",
    "org.reactivestreams.",
    "reactor.core.",
    "io.reactivex.",
    "io.smallrye.mutiny."
  };

  private static final String[] OPERATORS = {
    "reactor/core/publisher/",
    "io/reactivex/rxjava3/core/",
    "io/reactivex/rxjava3/internal/operators/",
    "io/reactivex/rxjava3/internal/observers/",
    "io/reactivex/rxjava3/internal/subscri",
    "io/reactivex/internal/operators/",
    "io/reactivex/internal/observers/",
    "io/reactivex/internal/subscri",
    "io/smallrye/mutiny/operators/",
    "io/smallrye/mutiny/subscription/"
  };

  private static final Clue SUBSCRIBES =
      Clue.anyOf(
          "(Ljava/util/concurrent/Flow$Subscriber;)V",
          "(Lorg/reactivestreams/Subscriber;)V",
          "(Lreactor/core/CoreSubscriber;)V");

  private static final Clue SUBSCRIBER = Clue.anyOf("onSubscribe");

  private static final Clue SIGNALS =
      Clue.anyOf(
          "onSubscribe",
          "onNext",
          "onSuccess",
          "onItem",
          "onError",
          "onComplete",
          "subscribeActual");

  /** For each loader, the protocols' methods that each supertype has. Guarded by itself. */
  private final Map<@Nullable ClassLoader, Map<String, Set<String>>> known = new WeakHashMap<>();

  /** Made on first need. Threads that race make equal ones. */
  private volatile @Nullable ClassHooks hooks;

  public SubscriberWeaver() {}

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return !type.isInterface()
        && !ClassFile.isJdks(type.getClassLoader())
        && Supertypes.anyBeginsWith(type, PROTOCOLS);
  }

  @Override
  public void rewrite(ClassFile file) {
    if (ClassFile.isJdks(file.loader)) {
      return;
    }
    boolean isOperator = Transformer.startsWithAny(file.name, OPERATORS);
    if (!(isOperator || file.has(SIGNALS) || file.has(SUBSCRIBES)) || file.isInterface()) {
      return;
    }
    Set<String> methods = isOperator ? null : protocolMethodsOf(file);
    if (methods == null || !methods.isEmpty()) {
      file.claim();
      ClassWeaver weaver = hooks().weaverOf(file);
      if (methods != null) {
        weaver.restrictTo(methods);
      } else if (file.has(SUBSCRIBER) && file.standsAlone() && !file.isPublic()) {
        weaver.requestAccessors();
      }
      weaver.weave();
    }
  }

  private Set<String> protocolMethodsOf(ClassFile file) {
    Set<String> inherited = inheritedBy(file, MAX_DEPTH);
    Set<String> own = new HashSet<>();
    if (inherited.isEmpty() && !file.has(SUBSCRIBES)) {
      return own;
    }
    for (Outline.Member method : new Outline(file).methods) {
      // The hooks know a subscribe by its parameter's type.
      if (inherited.contains(method.signature()) || method.signature().startsWith("subscribe(")) {
        own.add(method.signature());
        if ((method.access() & Opcodes.ACC_BRIDGE) != 0) {
          for (String call : method.calls()) {
            own.add(call.substring(call.indexOf('.') + 1));
          }
        }
      }
    }
    return own;
  }

  /** Returns the methods of the protocols' own types, among a class and its supertypes. */
  private Set<String> inheritedBy(ClassFile file, int depth) {
    Set<String> methods = new HashSet<>();
    if (Transformer.startsWithAny(file.name.replace('/', '.'), PROTOCOLS)) {
      for (Outline.Member method : new Outline(file).methods) {
        methods.add(method.signature());
      }
    }
    for (String supertype : file.supertypes()) {
      if (depth > 0 && (!supertype.startsWith("java/") || supertype.contains("/Flow$"))) {
        methods.addAll(inheritedFrom(file.loader, supertype, depth - 1));
      }
    }
    return methods;
  }

  private Set<String> inheritedFrom(@Nullable ClassLoader loader, String supertype, int depth) {
    Map<String, Set<String>> byName;
    synchronized (known) {
      known.putIfAbsent(loader, new ConcurrentHashMap<>());
      byName = Objects.requireNonNull(known.get(loader));
    }
    Set<String> methods = byName.get(supertype);
    if (methods == null) {
      ClassFile file = ClassFile.read(loader, supertype);
      methods = file == null ? Set.of() : inheritedBy(file, depth);
      byName.put(supertype, methods);
    }
    return methods;
  }

  private ClassHooks hooks() {
    ClassHooks made = hooks;
    if (made == null) {
      made = Table.hooksIn("libraries/reactive/signals.rules");
      hooks = made;
    }
    return made;
  }
}
