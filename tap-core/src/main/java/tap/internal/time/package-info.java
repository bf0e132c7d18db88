/** Paths that name the periods of scheduled runs. */
@NullMarked
package tap.internal.time;

import org.jspecify.annotations.NullMarked;
