/** Decides which phases are stale, and why. */
@NullMarked
package tap.internal.build.resolve;

import org.jspecify.annotations.NullMarked;
