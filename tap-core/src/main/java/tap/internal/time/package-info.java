/** The days and hours of scheduled runs, and the paths that name them. */
@NullMarked
package tap.internal.time;

import org.jspecify.annotations.NullMarked;
