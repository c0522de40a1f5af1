package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Applies hooks to one class file, once. Methods without a hook are copied, not parsed. */
public final class ClassWeaver {
  private static final int NO_BODY = Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE;

  private final ClassFile file;
  private final Outline outline;
  private final List<Hook> hooks;

  /** The names of the hooked methods, and the hooks' wildcards. */
  private final Set<String> names = new HashSet<>();

  private @Nullable Set<String> only;
  private boolean addsField;
  private boolean addsAccessors;
  final String className;
  final int version;
  final ConstantPool pool;
  final NewConstants constants;

  /** The descriptor of each field that the class declares, and an empty one for each method. */
  public final Map<String, String> members;

  /** The same for some other classes, whose files then need not be read. */
  public Map<String, Map<String, String>> neighbours = Map.of();

  final Set<Hook> placed = Collections.newSetFromMap(new IdentityHashMap<>());

  public ClassWeaver(ClassFile file, List<Hook> hooks) {
    this.file = file;
    this.hooks = hooks;
    this.className = file.name;
    pool = file.pool();
    outline = new Outline(file);
    members = outline.members();
    version = pool.u2(6);
    constants = new NewConstants(pool);
    for (Hook hook : hooks) {
      names.add(stem(hook.method()));
    }
  }

  /** Returns what comes before a descriptor. Other languages allow a bracket in a name too. */
  private static String stem(String method) {
    int bracket = method.indexOf('(');
    return bracket < 0 ? method : method.substring(0, bracket);
  }

  /** Leaves alone every method whose name and descriptor are not among these. */
  public void restrictTo(Set<String> signatures) {
    only = signatures;
  }

  /** Returns whether the class will have the field: one that was loaded without it cannot. */
  public boolean requestAttachmentField() {
    addsField =
        addsField
            || (file.loaded == null ? !file.isInterface() : Attachment.isFieldOf(file.loaded));
    return addsField;
  }

  /** Makes the class implement {@link Attached}, if it can have the field. */
  public void requestAccessors() {
    addsAccessors = requestAttachmentField();
  }

  /**
   * Replaces the file's bytes, if there is anything to add.
   *
   * @throws Misfit if a hook that is not optional finds no place; the file is then unchanged
   */
  public void weave() {
    Bytes methods = new Bytes(pool.bytes.length - outline.methodsAt + 1024);
    int copied = outline.methodsAt + 2;
    boolean wild = names.contains(Hook.EVERY_METHOD) || names.contains(Hook.ALL_CODE);
    for (Outline.Member method : outline.methods) {
      List<Hook> own = wild || names.contains(stem(method.name())) ? hooksOf(method) : List.of();
      if (!own.isEmpty()) {
        methods.copy(pool.bytes, copied, method.code());
        copied = outline.pastAttribute(method.code());
        boolean constructs = method.name().equals("<init>");
        new MethodWeaver(this, own, method).edit(methods, constructs, constructs || hasSites(own));
      }
    }
    for (Hook hook : hooks) {
      if (!placed.contains(hook) && hook.isRequiredIn(file, members.keySet())) {
        throw new Misfit(hook.lack(className));
      }
    }
    if (addsField || !placed.isEmpty()) {
      write(methods.copy(pool.bytes, copied, pool.bytes.length));
    }
  }

  private List<Hook> hooksOf(Outline.Member method) {
    if ((method.access() & NO_BODY) != 0 || (only != null && !only.contains(method.signature()))) {
      return List.of();
    }
    String name = method.name();
    List<Hook> own = new ArrayList<>(0);
    List<Object> unmeant = new ArrayList<>(0);
    for (Hook hook : hooks) {
      if (hook.isFor(name, method.descriptor())) {
        own.add(hook);
        if (!hasOperands(hook, method.access(), method.descriptor())) {
          unmeant.add(hook.chain());
        }
      }
    }
    for (int i = own.size() - 1; i >= 0; i--) {
      if (unmeant.contains(own.get(i).chain())) {
        own.remove(i);
      }
    }
    return own;
  }

  private static boolean hasSites(List<Hook> hooks) {
    for (Hook hook : hooks) {
      if (!hook.site().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** An overload that lacks what one hook needs is not the method that its chain meant. */
  private boolean hasOperands(Hook hook, int access, String descriptor) {
    Action action = hook.action();
    for (Operand operand : action.operands()) {
      if (operand.kind == Operand.Kind.INTERFACE) {
        Type[] types = Type.getArgumentTypes(descriptor);
        return operand.index < types.length && mayBeInterface(types[operand.index]);
      }
    }
    return (access & Opcodes.ACC_STATIC) == 0
        || !(action.uses(Operand.Kind.THIS) || action.uses(Operand.Kind.ATTACHED));
  }

  /** Returns the descriptor of a field of this class or another, or nothing if it has none. */
  String descriptorOf(String owner, String field) {
    Map<String, String> known = owner.equals(className) ? members : neighbours.get(owner);
    ClassFile other = known == null ? ClassFile.read(file.loader, owner) : null;
    known = other == null ? known : new Outline(other).members();
    return known == null ? "" : known.getOrDefault(field, "");
  }

  private boolean mayBeInterface(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return false;
    }
    ClassFile declared = ClassFile.read(file.loader, type.getInternalName());
    return declared == null || declared.isInterface();
  }

  private void write(Bytes rest) {
    Bytes field = new Bytes(8);
    int fields = outline.fields.size();
    if (addsField && !members.containsKey(Attachment.FIELD)) {
      // Private and transient, so that it changes neither a serial form nor a default serial id.
      field.u2(Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC);
      field.u2(constants.text(Attachment.FIELD)).u2(constants.text("Ljava/lang/Object;")).u2(0);
      fields++;
    }
    Bytes implemented = new Bytes(2);
    Bytes accessors = new Bytes(0);
    if (addsAccessors) {
      implemented.u2(constants.type(Type.getInternalName(Attached.class)));
      accessor(accessors, "ambitAttachment", "()Ljava/lang/Object;", false);
      accessor(accessors, "ambitAttach", "(Ljava/lang/Object;)V", true);
    }
    byte[] old = pool.bytes;
    Bytes out = new Bytes(outline.methodsAt + constants.bytes.length() + 8 + rest.length());
    out.copy(old, 0, 8).u2(constants.size).copy(old, 10, pool.end).copy(constants.bytes);
    int interfacesAt = pool.end + 6;
    out.copy(old, pool.end, interfacesAt).u2(pool.u2(interfacesAt) + implemented.length() / 2);
    out.copy(old, interfacesAt + 2, outline.fieldsAt).copy(implemented);
    out.u2(Bytes.atMost65535(fields, "fields"));
    out.copy(old, outline.fieldsAt + 2, outline.methodsAt).copy(field);
    out.u2(outline.methods.size() + (addsAccessors ? 2 : 0)).copy(accessors).copy(rest);
    file.replace(out.toByteArray());
  }

  private void accessor(Bytes out, String name, String descriptor, boolean writes) {
    Bytes code = new Bytes(8).u1(Opcodes.ALOAD).u1(0);
    if (writes) {
      code.u1(Opcodes.ALOAD).u1(1);
    }
    code.u1(writes ? Opcodes.PUTFIELD : Opcodes.GETFIELD)
        .u2(constants.member(NewConstants.FIELD, className, Attachment.FIELD, "Ljava/lang/Object;"))
        .u1(writes ? Opcodes.RETURN : Opcodes.ARETURN);
    out.u2(Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC)
        .u2(constants.text(name))
        .u2(constants.text(descriptor));
    // One attribute: two slots of stack and of variables, the code, no handlers and no attributes.
    out.u2(1).u2(constants.text("Code")).u4(12 + code.length());
    out.u2(2).u2(2).u4(code.length()).copy(code).u2(0).u2(0);
  }
}
