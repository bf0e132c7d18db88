/** Stages outputs, swaps them in whole and recovers after a crash. */
@NullMarked
package tap.internal.commit;

import org.jspecify.annotations.NullMarked;
