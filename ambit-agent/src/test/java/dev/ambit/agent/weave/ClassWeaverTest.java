package dev.ambit.agent.weave;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.BEFORE;
import static dev.ambit.agent.weave.Hook.Point.FORWARD;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.passed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.agent.BuiltClasses;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.weave.Hook.Point;
import dev.ambit.agent.weave.Hook.Versions;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weaves a sample class, has the JVM verify it, and runs it. */
public class ClassWeaverTest {
  private static final List<Object> NOTES = new ArrayList<>();

  private final List<Hook> hooks = new ArrayList<>();
  private final ClassFile file =
      ClassFile.read(getClass().getClassLoader(), Transformer.nameOf(Sample.class));

  /** What is woven. */
  public static class Sample {
    public String name = "first";

    public Sample() {
      this(1);
    }

    public Sample(int divisor) {
      Helper.note("body " + 6 / divisor);
    }

    public long divide(long number, int by) {
      if (number == 0) {
        return -1;
      }
      return number / by;
    }

    public String recover(String text) {
      try {
        return text.concat("!");
      } catch (NullPointerException e) {
        return "caught";
      }
    }

    public String rename(String to) {
      name = to;
      return name;
    }

    public String repeat(int count) {
      return "own";
    }

    public void meet(Other other) {}

    public static void give(Runnable task) {}

    public static void give(String text) {}
  }

  /** A class that is not woven. */
  public static class Other {
    public String label = "other";
  }

  /** What the hooks call. */
  public static final class Helper {
    private Helper() {}

    public static Object note(Object value) {
      NOTES.add(value);
      return value;
    }

    public static void noteLong(long value) {
      NOTES.add(value);
    }

    public static Object enter() {
      return note("enter");
    }

    public static Object begin(String name) {
      failIf(name.equals("cannot begin"));
      note("+" + name);
      return name;
    }

    public static void end(Object name) {
      failIf("cannot end".equals(name));
      note("-" + name);
    }

    private static void failIf(boolean condition) {
      if (condition) {
        throw new IllegalStateException();
      }
    }

    public static String shout(String text) {
      return text.toUpperCase(Locale.ROOT);
    }

    public static @Nullable String otherIfNot(int unwanted, int value) {
      return value == unwanted ? null : "other";
    }

    public static boolean isZero(int value) {
      return value == 0;
    }

    public static long twice(long value) {
      return 2 * value;
    }
  }

  @BeforeEach
  void forgetNotes() {
    NOTES.clear();
  }

  private void hook(String method, Point point, String site, Action action) {
    hooks.add(new Hook(method, this, point, site, action, false, Versions.ALL));
  }

  private void around(String method) {
    hook(method, Point.ENTRY, "", call(Helper.class, "enter").into(SAVED));
    hook(method, Point.RETURN, "", call(Helper.class, "note", SAVED));
    hook(method, Point.THROW, "", call(Helper.class, "note", RESULT));
  }

  private static Action begin(String name) {
    return call(Helper.class, "begin", Operand.constant(name));
  }

  /** Applies one verb for each name. */
  private Class<?> nested(String method, String... names) {
    ClassHooks verbs = new ClassHooks(file.name);
    for (String name : names) {
      verbs.method(method).around(begin(name), call(Helper.class, "end", SAVED));
    }
    verbs.weaverOf(file).weave();
    return defined();
  }

  private Class<?> woven() {
    new ClassWeaver(file, hooks).weave();
    return defined();
  }

  private Class<?> defined() {
    return new ClassLoader(getClass().getClassLoader()) {
      final Class<?> defined = defineClass(null, file.bytes(), 0, file.bytes().length);
    }.defined;
  }

  private static Object invoke(Class<?> type, String name, Object... arguments) throws Throwable {
    List<Object> before = List.copyOf(NOTES);
    Object sample = type.getConstructor().newInstance();
    NOTES.retainAll(before);
    try {
      return Stream.of(type.getMethods())
          .filter(it -> it.getName().equals(name))
          .findFirst()
          .orElseThrow()
          .invoke(sample, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private AbstractThrowableAssert<?, ?> assertMisfit() {
    byte[] before = file.bytes();
    var failure = assertThatThrownBy(this::woven).isInstanceOf(Misfit.class);
    assertThat(file.bytes()).isSameAs(before);
    return failure;
  }

  @BeforeAll
  static void letHooksCallTheHelper() throws IOException {
    BuiltClasses.addAsHelpers(Helper.class);
  }

  @Test
  void eachWayOutRunsOneExitHook() throws Throwable {
    around("divide");
    Class<?> type = woven();

    assertThat(invoke(type, "divide", 0L, 1)).isEqualTo(-1L);
    assertThat(NOTES).containsExactly("enter", "enter");
    NOTES.clear();
    assertThatThrownBy(() -> invoke(type, "divide", 1L, 0)).isSameAs(NOTES.get(1));
    assertThat(NOTES).hasSize(2);
  }

  @Test
  void twoVerbsOnOneMethodNestAndEachFindsWhatItSaved() throws Throwable {
    Class<?> type = nested("divide", "outer", "inner");

    assertThat(invoke(type, "divide", 6L, 2)).isEqualTo(3L);
    assertThat(NOTES).containsExactly("+outer", "+inner", "-inner", "-outer");
    NOTES.clear();
    assertThatThrownBy(() -> invoke(type, "divide", 1L, 0)).isInstanceOf(ArithmeticException.class);
    assertThat(NOTES).containsExactly("+outer", "+inner", "-inner", "-outer");
  }

  @Test
  void anOuterVerbIsLeftIfAnInnerCannotBeEntered() {
    Class<?> type = nested("divide", "outer", "cannot begin");

    assertThatThrownBy(() -> invoke(type, "divide", 6L, 2))
        .isInstanceOf(IllegalStateException.class);
    assertThat(NOTES).containsExactly("+outer", "-outer");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void anOuterVerbIsLeftIfAnInnerCannotBe(int divisor) {
    Class<?> type = nested("divide", "outer", "cannot end");

    assertThatThrownBy(() -> invoke(type, "divide", 6L, divisor))
        .isInstanceOf(IllegalStateException.class);
    assertThat(NOTES).containsExactly("+outer", "+cannot end", "-outer");
  }

  @Test
  void twoVerbsNestInAConstructor() throws Exception {
    nested("<init>", "outer", "inner").getConstructor().newInstance();

    assertThat(NOTES).containsExactly("+outer", "+inner", "body 6", "-inner", "-outer");
  }

  @Test
  void aVerbThatBeginsAtACallIsInnermostEvenIfItIsGivenFirst() throws Throwable {
    Action end = call(Helper.class, "end", SAVED);
    new ClassHooks(file.name)
        .method("recover")
        .on(BEFORE, ".concat", begin("call").into(SAVED))
        .onExit(end)
        .around(begin("entry"), end)
        .weaverOf(file)
        .weave();

    invoke(defined(), "recover", "hey");
    assertThat(NOTES).containsExactly("+entry", "+call", "-call", "-entry");
  }

  @Test
  void aMethodsOwnHandlerComesFirst() throws Throwable {
    around("recover");

    assertThat(invoke(woven(), "recover", new Object[] {null})).isEqualTo("caught");
    assertThat(NOTES).containsExactly("enter", "enter");
  }

  @Test
  void aConstructorIsEnteredOnceAfterItsSuperCall() throws Exception {
    around("<init>");
    Class<?> type = woven();

    type.getConstructor().newInstance();
    assertThat(NOTES).containsExactly("enter", "body 6", "enter");
    assertThatThrownBy(() -> type.getConstructor(int.class).newInstance(0))
        .cause()
        .isSameAs(NOTES.get(4));
  }

  @Test
  void wideArgumentsAndResultsCanBeReplaced() throws Throwable {
    hook("divide", Point.ENTRY, "", call(Helper.class, "twice", argument(0)).into(argument(0)));
    hook("divide", Point.RETURN, "", call(Helper.class, "noteLong", RESULT));
    hook("divide", Point.RETURN, "", call(Helper.class, "twice", RESULT).into(RESULT));

    assertThat(invoke(woven(), "divide", 9L, 3)).isEqualTo(12L);
    assertThat(NOTES).containsExactly(6L);
  }

  @Test
  void aDivertedMethodDoesNothingElse() throws Throwable {
    String action = "ClassWeaverTest$Helper.twice(arg0) if ClassWeaverTest$Helper.isZero(arg1)";
    hook("divide", Point.DIVERT, "", Action.parse(action));
    Class<?> type = woven();

    assertThat(invoke(type, "divide", 4L, 0)).isEqualTo(8L);
    assertThat(invoke(type, "divide", 4L, 2)).isEqualTo(2L);
  }

  @Test
  void aForwardedCallIsMadeOnTheOtherObjectInsideItsChain() throws Throwable {
    new ClassHooks(file.name)
        .method("repeat")
        .around(begin("call"), call(Helper.class, "end", SAVED))
        .on(FORWARD, call(Helper.class, "otherIfNot", Operand.constant(0), argument(0)))
        .weaverOf(file)
        .weave();
    Class<?> type = defined();

    assertThat(invoke(type, "repeat", 2)).isEqualTo("otherother");
    assertThat(NOTES).containsExactly("+call", "-call");
    NOTES.clear();
    assertThatThrownBy(() -> invoke(type, "repeat", -1))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(NOTES).containsExactly("+call", "-call");
    assertThat(invoke(type, "repeat", 0)).isEqualTo("own");
  }

  @Test
  void hooksAtACallSeeItsOperands() throws Throwable {
    hook("recover", Point.BEFORE, "String.concat", call(Helper.class, "note", passed(0)));
    hook("recover", Point.INSTEAD, "String.concat", call(Helper.class, "shout", RECEIVER));
    hook("recover", Point.AFTER, "String.concat", call(Helper.class, "note", RESULT));

    assertThat(invoke(woven(), "recover", "hey")).isEqualTo("HEY");
    assertThat(NOTES).containsExactly("!", "HEY");
  }

  @Test
  void aHookAtAWriteSeesTheOldValueAndChangesTheNew() throws Throwable {
    hook("rename", Point.WRITE, ".name", call(Helper.class, "note", Operand.parse("this.name")));
    hook("rename", Point.WRITE, ".name", call(Helper.class, "shout", passed(0)).into(passed(0)));

    assertThat(invoke(woven(), "rename", "second")).isEqualTo("SECOND");
    assertThat(NOTES).containsExactly("first");
  }

  @Test
  void onlyTheOverloadWithAnInterfaceIsMeant() throws Exception {
    hook("give", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("arg0.class")));
    Class<?> type = woven();

    type.getMethod("give", String.class).invoke(null, "text");
    type.getMethod("give", Runnable.class).invoke(null, new Object[] {null});
    assertThat(NOTES).containsExactly(Runnable.class);
  }

  @Test
  void aChainThatDoesNotFitAnOverloadLeavesTheOthersTheirPlace() throws Exception {
    hook("give", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("arg0.class")));
    Action other = call(Helper.class, "note", Operand.argument(0));
    hooks.add(new Hook("give", new Object(), Point.ENTRY, "", other, false, Versions.ALL));

    woven().getMethod("give", String.class).invoke(null, "text");
    assertThat(NOTES).containsExactly("text");
  }

  @Test
  void theFieldIsAddedOnceHoweverOftenTheClassIsWoven() {
    hook("rename", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("attached")));
    woven();

    assertThat(woven().getDeclaredFields())
        .extracting(Field::getName)
        .containsExactly("name", Attachment.FIELD);
  }

  @Test
  void anOptionalHookWithNoPlaceLeavesTheFileAlone() {
    byte[] before = file.bytes();
    hooks.add(
        new Hook("div", this, Point.ENTRY, "", call(Helper.class, "enter"), true, Versions.ALL));
    woven();

    assertThat(file.bytes()).isSameAs(before);
  }

  @Test
  void aHookForNewerVersionsIsAMisfitOnlyInThose() {
    weaveRenamed(new Versions("no/such/Marker", null));
    weaveRenamed(new Versions(null, "recover"));

    for (Versions newer : List.of(new Versions(file.name, null), new Versions(null, "gone"))) {
      assertThatThrownBy(() -> weaveRenamed(newer)).hasMessageContaining("has no method renamed");
    }
  }

  private void weaveRenamed(Versions versions) {
    Action enter = call(Helper.class, "enter");
    Hook hook = new Hook("renamed", this, Point.ENTRY, "", enter, false, versions);
    new ClassWeaver(file, List.of(hook)).weave();
  }

  @Test
  void aFieldOfAnotherClassIsFoundInThatClassesFile() throws Throwable {
    hook("meet", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("arg0.label")));
    invoke(woven(), "meet", new Other());
    assertThat(NOTES).containsExactly("other");

    hook("meet", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("arg0.gone")));
    assertMisfit().hasMessageContaining("there is no field gone");
  }

  @Test
  void aMissingCallIsAMisfit() {
    around("divide");
    hook("recover", Point.BEFORE, ".strip", call(Helper.class, "enter"));

    assertMisfit().hasMessageContaining("has no method recover that calls .strip");
  }

  @Test
  void aMissingFieldIsAMisfit() {
    hook("rename", Point.ENTRY, "", call(Helper.class, "note", Operand.parse("this.rename")));

    assertMisfit().hasMessageContaining("there is no field rename");
  }

  @Test
  void aStaticMethodHasNoThis() {
    hook("give", Point.ENTRY, "", call(Helper.class, "note", THIS));

    assertMisfit().hasMessageContaining("has no method give");
  }

  @Test
  void anOperandOfTheWrongTypeIsAMisfit() {
    hook("divide", Point.ENTRY, "", call(Helper.class, "twice", argument(1)));

    assertMisfit().hasMessageContaining("int is not the long of twice");
  }

  @Test
  void aHelperMustExist() {
    assertThatThrownBy(() -> call(Helper.class, "not", THIS))
        .hasMessageContaining("has no public static not");
    assertThatThrownBy(() -> call(Helper.class, "note")).hasMessageContaining("with 0 parameters");
  }

  @Test
  void cluesAreWholeTextsOrTypesInDescriptorsAndMayComeLate() {
    assertThat(file.has(Clue.anyOf("absent", "caught"))).isTrue();
    assertThat(file.has(Clue.anyOf("caugh", "aught"))).isFalse();
    assertThat(file.has(Clue.inDescriptor("java/lang/Runnable"))).isTrue();
    assertThat(file.has(Clue.inDescriptor("java/lang/NullPointerException"))).isFalse();
  }
}
