package dev.ambit.agent.weave;

/**
 * Names a table that is loaded only when its library is, so that start-up does not pay for it.
 *
 * @param name what a warning calls the library
 * @param prefix how the names of the table's classes begin, with slashes
 * @param table the simple name of the table's class in the hooks package
 */
public record Library(String name, String prefix, String table) {}
