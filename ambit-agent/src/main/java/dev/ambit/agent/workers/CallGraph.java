package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.workers.Code.Call;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The methods of one class, and how they call each other. No other class is looked at, but for
 * {@link #outerOf}.
 */
final class CallGraph {
  final String type;
  private final Map<String, Code> methods = new LinkedHashMap<>();

  /** The methods that a thread or a task begins in. */
  final Set<Code> entries = new LinkedHashSet<>();

  /** The entries that are reached through a nested class, whose code is not at hand. */
  final Set<Code> nestedEntries = new LinkedHashSet<>();

  /** The lambdas that are no tasks, but may be a future's callbacks. */
  final Set<Code> callbacks = new LinkedHashSet<>();

  final Skim skim;
  final @Nullable ClassLoader loader;

  /** The methods by which an executor is given a task. */
  final Set<Code> acceptors = new LinkedHashSet<>();

  /** Whether it has the method reference {@code Runnable::run}. */
  boolean refersToRun;

  /** Parses the methods on a shortlist. A call of any other counts as one out of the class. */
  CallGraph(ClassReader reader, Shortlist shortlist, @Nullable ClassLoader loader) {
    this.loader = loader;
    skim = shortlist.skim;
    type = reader.getClassName();
    List<MethodNode> parsed = new ArrayList<>();
    ClassVisitor chooser =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            if (!shortlist.worthParsing.contains(name.concat(descriptor))) {
              return null;
            }
            MethodNode method = new MethodNode(api, access, name, descriptor, null, null);
            parsed.add(method);
            return method;
          }
        };
    reader.accept(chooser, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    for (MethodNode method : parsed) {
      Code code = new Code(type, method);
      methods.put(method.name.concat(method.desc), code);
      if (shortlist.nestedEntries.contains(method.name.concat(method.desc))) {
        nestedEntries.add(code);
      }
    }
    entries.addAll(nestedEntries);
    for (Code code : methods.values()) {
      MethodNode method = code.method;
      if (!code.isStatic() && isEntry(method.name.concat(method.desc))) {
        entries.add(code);
      } else if (!code.isStatic()
          && method.name.equals("execute")
          && method.desc.equals("(Ljava/lang/Runnable;)V")) {
        acceptors.add(code);
      }
      for (AbstractInsnNode instruction : code.instructions) {
        refersToRun |=
            instruction instanceof InvokeDynamicInsnNode reference
                && RunReferences.isOne(reference.bsm, reference.bsmArgs);
        Code target = targetOf(instruction);
        if (target != null && instruction instanceof InvokeDynamicInsnNode lambda) {
          if (isEntryName(lambda.name) || lambda.desc.endsWith(")Ljava/util/function/Supplier;")) {
            entries.add(target);
          } else if (lambda.desc.endsWith(")Ljava/util/concurrent/Executor;")) {
            acceptors.add(target);
          } else {
            callbacks.add(target);
          }
        }
      }
    }
  }

  static boolean isEntryName(String name) {
    return name.equals("run") || name.equals("call");
  }

  /** The last is the task of a wheel timer, which many libraries have copied from Netty. */
  static boolean isEntry(String signature) {
    return signature.startsWith("run()")
        || signature.startsWith("call()")
        || (signature.startsWith("run(") && signature.endsWith("/Timeout;)V"));
  }

  /** Returns whether a method is an entry, or the only thing that an entry does. */
  boolean isMain(Code code) {
    for (Code entry : entries) {
      BitSet reachable = entry.reachable(0, new BitSet());
      List<Call> work = new ArrayList<>();
      for (Call call : entry.calls) {
        if (call.kind() != CallKind.CHORE && reachable.get(call.at())) {
          work.add(call);
        }
      }
      if (entry == code || (work.size() == 1 && calleeOf(work.get(0)) == code)) {
        return true;
      }
    }
    return false;
  }

  boolean isOuter(String other) {
    return type.startsWith(other.concat("$"));
  }

  /** Reads the enclosing class that a call is to, if that call may lead to a task's submission. */
  @Nullable CallGraph outerOf(Call call) {
    ClassFile file = isOuter(call.node().owner) ? ClassFile.read(loader, call.node().owner) : null;
    if (file == null) {
      return null;
    }
    ClassReader reader = new ClassReader(file.bytes());
    Shortlist shortlist = Shortlist.ofSubmissions(new Skim(reader, file));
    return shortlist.worthParsing.contains(call.node().name.concat(call.node().desc))
        ? new CallGraph(reader, shortlist, loader)
        : null;
  }

  Collection<Code> methods() {
    return methods.values();
  }

  /** Returns the method of this class that an instruction makes a lambda of, if it does. */
  @Nullable Code targetOf(@Nullable AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode lambda
            && lambda.bsmArgs.length > 1
            && lambda.bsmArgs[1] instanceof Handle target
            && target.getOwner().equals(type)
        ? methods.get(target.getName().concat(target.getDesc()))
        : null;
  }

  @Nullable Code calleeOf(Call call) {
    return call.node().owner.equals(type)
        ? methods.get(call.node().name.concat(call.node().desc))
        : null;
  }

  /** Returns the methods of this class that some calls lead to. */
  Set<Code> reachedFrom(Collection<Call> calls) {
    Set<Code> reached = new LinkedHashSet<>();
    List<Call> open = new ArrayList<>(calls);
    while (!open.isEmpty()) {
      Code callee = calleeOf(open.remove(open.size() - 1));
      if (callee != null && reached.add(callee)) {
        open.addAll(callee.calls);
      }
    }
    return reached;
  }

  /** Returns the calls out of this class that some calls are, or lead to. */
  List<Call> outwardFrom(Collection<Call> calls) {
    Set<Call> all = new LinkedHashSet<>(calls);
    for (Code callee : reachedFrom(calls)) {
      all.addAll(callee.calls);
    }
    List<Call> outward = new ArrayList<>();
    for (Call call : all) {
      if (calleeOf(call) == null) {
        outward.add(call);
      }
    }
    return outward;
  }

  /** Returns the calls of a kind that the class makes. */
  List<Call> calls(CallKind kind) {
    List<Call> found = new ArrayList<>();
    for (Code code : methods.values()) {
      for (Call call : code.calls) {
        if (call.kind() == kind && calleeOf(call) == null) {
          found.add(call);
        }
      }
    }
    return found;
  }
}
