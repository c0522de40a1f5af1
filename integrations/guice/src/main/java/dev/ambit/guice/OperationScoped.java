package dev.ambit.guice;

import com.google.inject.ScopeAnnotation;
import dev.ambit.Operation;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a binding one instance for each {@link Operation}. Needs {@link OperationScopeModule}.
 *
 * <p>All of the operation's threads and inner scopes share the instance, so it must be safe for
 * that. It is made once, even if threads race, inside {@link Operation#scope()}. If it is {@link
 * AutoCloseable} it is closed at the operation's end, before the instances that it was made from.
 *
 * <p>Asking for it outside an operation, or after the end has reached it, fails with {@link
 * com.google.inject.OutOfScopeException}. An object that lives longer injects a {@code Provider}.
 */
@Documented
@ScopeAnnotation
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface OperationScoped {}
