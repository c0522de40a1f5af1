/** Libraries whose threads, mailboxes or timers serve every operation. Each build plays them. */
@NullMarked
package dev.ambit.libraries.cases;

import org.jspecify.annotations.NullMarked;
