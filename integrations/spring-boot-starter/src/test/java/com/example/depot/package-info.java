/** Message listeners on real brokers, which run with and without Ambit and print what they saw. */
@NullMarked
package com.example.depot;

import org.jspecify.annotations.NullMarked;
