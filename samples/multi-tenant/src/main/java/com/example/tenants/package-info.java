/** A service with a database for each tenant, written without Ambit in mind. */
@NullMarked
package com.example.tenants;

import org.jspecify.annotations.NullMarked;
