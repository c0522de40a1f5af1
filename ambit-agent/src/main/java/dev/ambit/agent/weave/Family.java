package dev.ambit.agent.weave;

import java.util.List;

/**
 * Names a table for classes that cannot be listed, because anyone may write one: those that follow
 * some protocol. The table has one entry, {@link Table#FAMILY}, whose hooks are all optional and
 * must be harmless in a class that only looks like a member.
 *
 * @param table the simple name of the table's class in the hooks package
 * @param prefixes how the names of the protocol's own classes begin, with slashes
 * @param descriptors a class elsewhere is a member if it declares or calls a method with one
 * @param signals a class that mentions a method of such a name is a member if its superclass is
 */
public record Family(
    String table, List<String> prefixes, List<String> descriptors, List<String> signals) {}
