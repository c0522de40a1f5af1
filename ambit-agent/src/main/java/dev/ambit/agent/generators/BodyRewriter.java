package dev.ambit.agent.generators;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.LimitExceededException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites the generator bodies of a class.
 *
 * <p>A body that cannot be rewritten must not stop its class from loading, and must not run as it
 * is. It is made to throw the reason before anything else, as is each body of the class that passes
 * its emitter to it. {@code Generator.of} calls a body once to see that it was rewritten, so that
 * is where the user meets the error.
 */
final class BodyRewriter {
  /** ASM's own limit is too low for the stack maps of a method near the JVM's largest size. */
  private static final int MEMORY_FOR_A_METHOD = 128 << 20;

  private final ClassReader reader;

  /** The message for each refused method, by name and descriptor. */
  private final Map<String, String> refusals = new HashMap<>();

  private BodyRewriter(ClassReader reader) {
    this.reader = reader;
  }

  /** Returns the class with its bodies rewritten, or null if it has none. */
  static byte @Nullable [] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    return reader.getClassName().equals(ActivationCalls.OWNER)
        ? null
        : new BodyRewriter(reader).attempt();
  }

  private byte @Nullable [] attempt() {
    ClassNode owner = new ClassNode();
    reader.accept(owner, ClassReader.EXPAND_FRAMES);
    Map<MethodNode, List<MethodInsnNode>> bodies = findBodies(owner);
    if (bodies.isEmpty()) {
      return null;
    }
    spreadRefusals(owner, bodies);
    for (Map.Entry<MethodNode, List<MethodInsnNode>> body : bodies.entrySet()) {
      MethodNode method = body.getKey();
      String refusal = refusals.get(key(method));
      if (refusal != null) {
        MethodNode refusing = new MethodNode();
        refusing.visitLdcInsn(refusal);
        ActivationCalls.REFUSE.writeTo(refusing);
        method.instructions.insert(refusing.instructions);
        continue;
      }
      try {
        StateMachine.rewrite(owner.name, method, body.getValue());
      } catch (RuntimeException unexpected) {
        refuse(owner, method, unexpected);
        return attempt();
      }
    }
    try {
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      writer.setComputeLimits(MEMORY_FOR_A_METHOD, Long.MAX_VALUE);
      owner.accept(writer);
      return writer.toByteArray();
    } catch (MethodTooLargeException | LimitExceededException tooLarge) {
      MethodNode largest =
          bodies.keySet().stream()
              .filter(method -> !refusals.containsKey(key(method)))
              .max(Comparator.comparingInt(method -> method.instructions.size()))
              .orElseThrow(() -> tooLarge);
      String reason = "the method becomes too large for the JVM. Split it into several.";
      refuse(owner, largest, new Refusal(null, reason));
      return attempt();
    }
  }

  /** Returns each body with its suspending calls, and records the refusals that show at once. */
  private Map<MethodNode, List<MethodInsnNode>> findBodies(ClassNode owner) {
    Map<MethodNode, List<MethodInsnNode>> bodies = new LinkedHashMap<>();
    for (MethodNode method : owner.methods) {
      if (isBody(method)) {
        List<MethodInsnNode> calls = List.of();
        try {
          calls = EmitterFlow.suspendingCalls(owner.name, method);
        } catch (RuntimeException refusal) {
          refuse(owner, method, refusal);
        }
        bodies.put(method, calls);
      }
    }
    return bodies;
  }

  private static boolean isBody(MethodNode method) {
    if (method.instructions.size() == 0
        || method.name.equals("<init>")
        || !List.of(Type.getArgumentTypes(method.desc)).contains(ActivationCalls.EMITTER)) {
      return false;
    }
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call && call.owner.equals(ActivationCalls.OWNER)) {
        // Another tool has redefined the class from bytes that were already rewritten.
        return false;
      }
    }
    return true;
  }

  private void spreadRefusals(ClassNode owner, Map<MethodNode, List<MethodInsnNode>> bodies) {
    int known;
    do {
      known = refusals.size();
      for (Map.Entry<MethodNode, List<MethodInsnNode>> body : bodies.entrySet()) {
        for (MethodInsnNode call : body.getValue()) {
          String refusal = refusals.get(call.name + call.desc);
          if (refusal != null && call.owner.equals(owner.name)) {
            refusals.putIfAbsent(key(body.getKey()), refusal);
          }
        }
      }
    } while (refusals.size() > known);
  }

  private void refuse(ClassNode owner, MethodNode method, RuntimeException why) {
    Refusal refusal =
        why instanceof Refusal known
            ? known
            : new Refusal(
                null,
                "the agent does not understand the bytecode ("
                    + why
                    + "). Compile it with javac, for Java 8 or later.");
    refusals.put(key(method), refusal.describe(owner, method));
  }

  private static String key(MethodNode method) {
    return method.name + method.desc;
  }
}
