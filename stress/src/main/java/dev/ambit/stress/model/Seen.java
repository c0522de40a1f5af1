package dev.ambit.stress.model;

/** What a read gives. Zero stands for the root, and for no value. */
record Seen(int scope, int taskValue, int inherited) {}
