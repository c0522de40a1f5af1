package dev.ambit.agent.weave;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Applies a {@link Family}'s table to each of its classes as that loads, the JDK's aside. */
public final class FamilyWeaver implements Rewriter {
  /** The JVM has not yet checked that the chain of superclasses ends. */
  private static final int MAX_DEPTH = 32;

  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  private final String table;
  private final String[] prefixes;
  private final byte[][] descriptors;

  /** The descriptors and the signals, so that one scan turns most classes down. */
  private final byte[][] clues;

  /** Made on first need. Threads that race make equal ones. */
  private volatile @Nullable ClassHooks hooks;

  public FamilyWeaver(Family family) {
    table = family.table();
    prefixes = family.prefixes().toArray(new String[0]);
    descriptors = texts(family.descriptors());
    List<String> either = new ArrayList<>(family.descriptors());
    either.addAll(family.signals());
    clues = texts(either);
  }

  private static byte[][] texts(List<String> strings) {
    byte[][] texts = new byte[strings.size()][];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = ConstantPool.text(strings.get(i));
    }
    return texts;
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
    if (loader == null
        || isJdks(loader)
        || !(hasPrefix(name) || ConstantPool.contains(classFile, clues))
        || (new ClassReader(classFile).getAccess() & Opcodes.ACC_INTERFACE) != 0
        || !isMember(loader, name, classFile, MAX_DEPTH)) {
      return null;
    }
    ClassWeaver weaver = ClassWeaver.weave(hooks(), loaded, classFile);
    return weaver.placed.isEmpty() ? null : weaver.classFile();
  }

  /** A class is rewritten before its superclass is loaded, so that one's file has to be read. */
  private boolean isMember(ClassLoader loader, String name, byte[] classFile, int depth) {
    if (hasPrefix(name) || ConstantPool.contains(classFile, descriptors)) {
      return true;
    }
    String parent = new ClassReader(classFile).getSuperName();
    if (depth == 0 || parent == null || parent.startsWith("java/")) {
      return false;
    }
    try (InputStream in = loader.getResourceAsStream(parent + ".class")) {
      return in != null && isMember(loader, parent, in.readAllBytes(), depth - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
