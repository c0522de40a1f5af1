package dev.ambit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs each test in an isolated operation of its own, so that tests which set the default locale or
 * time zone, system properties or the standard streams can run in parallel and need not clean up.
 * Put it on a class or a test method. {@link AmbitExtension} has the rules.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(AmbitExtension.class)
public @interface Scoped {}
