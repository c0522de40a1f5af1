/**
 * Ambit for web servers. {@link dev.ambit.web.ScopeFilter} gives each servlet request an operation.
 * {@link dev.ambit.web.RequestOperation} does so for any other server. {@link
 * dev.ambit.web.RequestInput} is what the client sent, and needs no servlet container.
 */
@NullMarked
package dev.ambit.web;

import org.jspecify.annotations.NullMarked;
