package dev.ambit.agent.weave;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a top-level class as a helper; {@link dev.ambit.agent} says what that means. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.CLASS)
public @interface InJavaBase {}
