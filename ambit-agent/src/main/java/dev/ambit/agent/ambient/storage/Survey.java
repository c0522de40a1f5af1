package dev.ambit.agent.ambient.storage;

import dev.ambit.agent.weave.ClassFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Which of a class's code sees the process's defaults. Methods go by name and descriptor. */
final class Survey {
  private static final int SKIPPED = ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES;
  private static final int NO_BODY = Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE;

  /** The methods that do from start to end. */
  final Set<String> whole = new HashSet<>();

  /** The methods that do in places. */
  final Map<String, Marks> marked = new HashMap<>();

  private final Set<String> caches = new HashSet<>();
  private final Set<String> cachesUnderLock = new HashSet<>();
  private final Set<String> entries = new HashSet<>();
  private final Set<String> binders = new HashSet<>();
  private final Set<String> columnReaders = new HashSet<>();

  Survey(ClassFile file, StoringCode storing) {
    ClassReader reader = new ClassReader(file.bytes());
    reader.accept(new Declarations(), SKIPPED | ClassReader.SKIP_CODE);
    // Each mapper has its own interface for the handler of a column's type, but all have this
    // shape.
    if (!binders.isEmpty() && !columnReaders.isEmpty()) {
      whole.addAll(binders);
      whole.addAll(columnReaders);
    }
    boolean stores = storing.hasStoringSupertype(file);
    if (stores) {
      whole.addAll(entries);
    }
    boolean withReads = stores || StoringCode.isInLibrary(file.name);
    if (withReads || !cachesUnderLock.isEmpty()) {
      reader.accept(new Code(file.name, withReads), SKIPPED);
    }
  }

  boolean isEmpty() {
    return whole.isEmpty() && marked.isEmpty();
  }

  private final class Declarations extends ClassVisitor {
    Declarations() {
      super(Opcodes.ASM9);
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        @Nullable Object value) {
      if (MarkFinder.mayBeStaticCache(access, descriptor)) {
        caches.add(name);
        cachesUnderLock.add(name);
      } else if (MarkFinder.mayKeepDefault(access, descriptor)) {
        cachesUnderLock.add(name);
        if ((access & Opcodes.ACC_VOLATILE) != 0) {
          caches.add(name);
        }
      }
      return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      if ((access & NO_BODY) != 0 || name.startsWith("<")) {
        return null;
      }
      // A question such as isDebugEnabled is asked often, and stores nothing.
      if ((access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC)) == Opcodes.ACC_PUBLIC
          && !(name.startsWith("is") && descriptor.endsWith("Z"))) {
        entries.add(name + descriptor);
        String parameters = descriptor.substring(0, descriptor.indexOf(')'));
        if (parameters.contains("Ljava/sql/PreparedStatement;")) {
          binders.add(name + descriptor);
        } else if (parameters.contains("Ljava/sql/ResultSet;")
            || parameters.contains("Ljava/sql/CallableStatement;")) {
          columnReaders.add(name + descriptor);
        }
      }
      return new MethodVisitor(api) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
          if (StoringCode.isEntityCallback(annotation)) {
            whole.add(name + descriptor);
          }
          return null;
        }
      };
    }
  }

  private final class Code extends ClassVisitor {
    private final String className;
    private final boolean withReads;
    private final Map<String, MarkFinder> finders = new HashMap<>();

    Code(String className, boolean withReads) {
      super(Opcodes.ASM9);
      this.className = className;
      this.withReads = withReads;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      if ((access & NO_BODY) != 0 || name.equals("<clinit>") || whole.contains(name + descriptor)) {
        return null;
      }
      // A constructor that calls another has no hook at its exits, which a cache's stretch needs.
      Set<String> sought =
          name.equals("<init>")
              ? Set.of()
              : (access & Opcodes.ACC_SYNCHRONIZED) == 0 ? caches : cachesUnderLock;
      MarkFinder finder = new MarkFinder(className, sought, access, descriptor);
      finders.put(name + descriptor, finder);
      return finder;
    }

    @Override
    public void visitEnd() {
      for (Map.Entry<String, MarkFinder> method : finders.entrySet()) {
        Marks marks = method.getValue().marks(withReads);
        if (!marks.isEmpty()) {
          marked.put(method.getKey(), marks);
        }
      }
    }
  }
}
