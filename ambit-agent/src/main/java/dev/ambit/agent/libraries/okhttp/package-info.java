/** OkHttp. */
@NullMarked
package dev.ambit.agent.libraries.okhttp;

import org.jspecify.annotations.NullMarked;
