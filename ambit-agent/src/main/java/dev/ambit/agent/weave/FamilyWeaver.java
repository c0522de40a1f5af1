package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Applies a {@link Family}'s table to each of its classes as that loads, the JDK's aside. */
public final class FamilyWeaver implements Rewriter {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  private final String table;
  private final String[] prefixes;
  private final byte[][] descriptors;

  /** Made on first need. Threads that race make equal ones. */
  private volatile @Nullable ClassHooks hooks;

  public FamilyWeaver(Family family) {
    table = family.table();
    prefixes = family.prefixes().toArray(new String[0]);
    descriptors = new byte[family.descriptors().size()][];
    for (int i = 0; i < descriptors.length; i++) {
      descriptors[i] = ConstantPool.text(family.descriptors().get(i));
    }
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return !type.isInterface() && !isJdks(type.getClassLoader()) && descendsFromProtocol(type);
  }

  private boolean descendsFromProtocol(@Nullable Class<?> type) {
    if (type == null) {
      return false;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (descendsFromProtocol(implemented)) {
        return true;
      }
    }
    return hasPrefix(Transformer.nameOf(type)) || descendsFromProtocol(type.getSuperclass());
  }

  private static boolean isJdks(@Nullable ClassLoader loader) {
    return loader == null || loader == PLATFORM;
  }

  private boolean hasPrefix(String name) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    if (isJdks(loader)
        || !(hasPrefix(name) || ConstantPool.contains(classFile, descriptors))
        || (new ClassReader(classFile).getAccess() & Opcodes.ACC_INTERFACE) != 0) {
      return null;
    }
    ClassWeaver weaver = ClassWeaver.weave(hooks(), loaded, classFile);
    return weaver.placed.isEmpty() ? null : weaver.classFile();
  }

  private ClassHooks hooks() {
    ClassHooks known = hooks;
    if (known == null) {
      known = Table.load(table).classes.get(0);
      hooks = known;
    }
    return known;
  }
}
