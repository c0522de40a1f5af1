package dev.ambit.agent.weave;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the calls to actions in one method. Every operand is a local variable or a field of one.
 */
final class ActionEmitter {
  static final Type OBJECT = Type.getObjectType("java/lang/Object");

  /** A local variable of the rewritten method. */
  record Local(int index, Type type) {}

  private final ClassWeaver owner;
  private final String method;
  private final MethodVisitor out;

  final @Nullable Local self;
  final List<Local> arguments = new ArrayList<>();

  // Set by the method's weaver, for the hooks and the points at which they exist.
  @Nullable Local saved;
  @Nullable Local result;
  @Nullable Local receiver;
  final List<Local> callArguments = new ArrayList<>();

  ActionEmitter(
      ClassWeaver owner, int access, String method, String descriptor, MethodVisitor out) {
    this.owner = owner;
    this.method = method;
    this.out = out;
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    self = isStatic ? null : new Local(0, Type.getObjectType(owner.className));
    int index = isStatic ? 0 : 1;
    for (Type type : Type.getArgumentTypes(descriptor)) {
      arguments.add(new Local(index, type));
      index += type.getSize();
    }
  }

  /** Calls an action, and stores or discards its result. */
  void run(Action action) {
    Operand target = action.target();
    if (target == null) {
      call(action, Type.VOID_TYPE);
    } else if (target.kind == Operand.Kind.FIELD) {
      Type holder = load(requireNonNull(target.of));
      call(action, typeOf(holder, target));
      accessField(Opcodes.PUTFIELD, holder, target);
    } else {
      Local local = local(target);
      call(action, local.type);
      store(local);
    }
  }

  /** Calls an action, and leaves its result on the stack as the given type. */
  void call(Action action, Type wanted) {
    Type[] parameters = Type.getArgumentTypes(action.descriptor());
    for (int i = 0; i < parameters.length; i++) {
      convert(load(action.operands().get(i)), parameters[i], action);
    }
    out.visitMethodInsn(
        Opcodes.INVOKESTATIC, action.owner(), action.name(), action.descriptor(), false);
    Type returned = Type.getReturnType(action.descriptor());
    if (wanted.getSize() != 0) {
      convert(returned, wanted, action);
    } else if (returned.getSize() != 0) {
      out.visitInsn(returned.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
    }
  }

  void load(Local local) {
    out.visitVarInsn(local.type.getOpcode(Opcodes.ILOAD), local.index);
  }

  private Type load(Operand operand) {
    if (operand.kind == Operand.Kind.CONSTANT) {
      Object value = operand.value;
      out.visitLdcInsn(value instanceof Boolean flag ? (Object) (flag ? 1 : 0) : value);
      return Type.getType(
          value instanceof String
              ? String.class
              : value instanceof Integer ? int.class : boolean.class);
    }
    if (operand.kind == Operand.Kind.INTERFACE) {
      if (owner.version < Opcodes.V1_5) {
        throw misfit("the class file is older than Java 5");
      }
      out.visitLdcInsn(local(operand).type);
      return Type.getType(Class.class);
    }
    if (operand.kind == Operand.Kind.ATTACHED) {
      load(local(operand));
      if (owner.requestAttachmentField()) {
        out.visitFieldInsn(
            Opcodes.GETFIELD, owner.className, Attachment.FIELD, OBJECT.getDescriptor());
      } else {
        String descriptor = Type.getMethodDescriptor(OBJECT, OBJECT);
        String attachment = Type.getInternalName(Attachment.class);
        out.visitMethodInsn(Opcodes.INVOKESTATIC, attachment, "valueOf", descriptor, false);
      }
      return OBJECT;
    }
    if (operand.kind == Operand.Kind.FIELD) {
      return accessField(Opcodes.GETFIELD, load(requireNonNull(operand.of)), operand);
    }
    Local local = local(operand);
    load(local);
    return local.type;
  }

  void store(Local local) {
    out.visitVarInsn(local.type.getOpcode(Opcodes.ISTORE), local.index);
  }

  private void convert(Type from, Type to, Action action) {
    if (from.equals(to)) {
      return;
    }
    if (from.getSort() < Type.ARRAY || to.getSort() < Type.ARRAY) {
      throw misfit(
          from.getClassName() + " is not the " + to.getClassName() + " of " + action.name());
    }
    if (!to.equals(OBJECT)) {
      out.visitTypeInsn(Opcodes.CHECKCAST, to.getInternalName());
    }
  }

  private Type accessField(int opcode, Type holder, Operand field) {
    Type type = typeOf(holder, field);
    out.visitFieldInsn(
        opcode, holder.getInternalName(), (String) field.value, type.getDescriptor());
    return type;
  }

  private Type typeOf(Type holder, Operand field) {
    String descriptor = owner.descriptorOf(holder.getInternalName(), (String) field.value);
    if (descriptor.isEmpty()) {
      throw misfit("there is no field " + field.value);
    }
    return Type.getType(descriptor);
  }

  private Local local(Operand operand) {
    Local local = find(operand);
    if (local == null) {
      throw misfit("there is no " + operand.kind + " " + operand.index);
    }
    return local;
  }

  /** Returns the local variable that an operand is, or that it is a field of, if there is one. */
  @Nullable Local find(Operand operand) {
    int index = operand.index;
    return switch (operand.kind) {
      case THIS, ATTACHED -> self;
      case ARG, INTERFACE -> index < arguments.size() ? arguments.get(index) : null;
      case CONSTANT -> null;
      case SAVED -> saved;
      case RESULT -> result;
      case RECEIVER -> receiver;
      case PASSED -> index < callArguments.size() ? callArguments.get(index) : null;
      case FIELD -> find(requireNonNull(operand.of));
    };
  }

  private Misfit misfit(String reason) {
    return new Misfit("in " + owner.className.replace('/', '.') + "." + method + ", " + reason);
  }
}
