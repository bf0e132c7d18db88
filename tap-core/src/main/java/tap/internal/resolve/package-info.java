/** Decides which phases are stale, and why. */
@NullMarked
package tap.internal.resolve;

import org.jspecify.annotations.NullMarked;
