/**
 * An application that is correct without Ambit, and a seeded client for it. Its output must be the
 * same with Ambit. It keeps to what every supported version of Boot has.
 */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
