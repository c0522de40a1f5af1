package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** What a class declares, and where in its file. */
public final class Outline {
  /** A field or a method. */
  public final class Member {
    private final int start;
    private int end;

    private Member(int start) {
      this.start = start;
    }

    public int access() {
      return pool.u2(start);
    }

    String name() {
      return pool.textAt(start + 2);
    }

    String descriptor() {
      return pool.textAt(start + 4);
    }

    /** Returns its name and descriptor. */
    public String signature() {
      return name().concat(descriptor());
    }

    /** Returns where its Code attribute begins, or zero if it has none. */
    int code() {
      for (int at = start + 8; at < end; at = pastAttribute(at)) {
        if (pool.textAt(at).equals("Code")) {
          return at;
        }
      }
      return 0;
    }

    /** Returns where its instructions begin in the file, or zero if it has none. */
    public int codeStart() {
      int attribute = code();
      return attribute == 0 ? 0 : attribute + CodeEditor.HEADER;
    }

    public int codeEnd() {
      int first = codeStart();
      return first == 0 ? 0 : first + pool.u4(first - 4);
    }

    /** Returns the methods that it calls, each as "owner.name(descriptor)". */
    public List<String> calls() {
      List<String> calls = new ArrayList<>();
      int first = codeStart();
      int last = codeEnd();
      for (int at = first; at < last; at += CodeEditor.lengthOf(pool, first, at)) {
        int opcode = pool.bytes[at] & 0xff;
        if (opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE) {
          calls.add(pool.ownerAt(at + 1) + "." + pool.nameAt(at + 1) + pool.descriptorAt(at + 1));
        }
      }
      return calls;
    }
  }

  public final List<Member> methods = new ArrayList<>();
  final List<Member> fields = new ArrayList<>();

  // Where each list begins, with its length.
  final int fieldsAt;
  final int methodsAt;
  public final int attributesAt;

  private final ConstantPool pool;

  public Outline(ClassFile file) {
    pool = file.pool();
    fieldsAt = pool.end + 8 + 2 * pool.u2(pool.end + 6);
    methodsAt = read(fieldsAt, fields);
    attributesAt = read(methodsAt, methods);
  }

  /** Returns the descriptor of each field, and an empty one for each method. */
  Map<String, String> members() {
    Map<String, String> members = new HashMap<>();
    for (Member method : methods) {
      members.put(method.name(), "");
    }
    for (Member field : fields) {
      members.put(field.name(), field.descriptor());
    }
    return members;
  }

  private int read(int list, List<Member> members) {
    int at = list + 2;
    for (int left = pool.u2(list); left > 0; left--) {
      Member member = new Member(at);
      at += 8;
      for (int attributes = pool.u2(at - 2); attributes > 0; attributes--) {
        at = pastAttribute(at);
      }
      member.end = at;
      members.add(member);
    }
    return at;
  }

  int pastAttribute(int at) {
    return at + 6 + pool.u4(at + 2);
  }
}
