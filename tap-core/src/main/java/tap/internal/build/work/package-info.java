/** The work folder, and where in it or outside it each output of a plan is kept. */
@NullMarked
package tap.internal.build.work;

import org.jspecify.annotations.NullMarked;
