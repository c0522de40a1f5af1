/** AsyncHttpClient. */
@NullMarked
package dev.ambit.agent.libraries.ahc;

import org.jspecify.annotations.NullMarked;
