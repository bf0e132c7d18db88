/** A pipeline as the user's builders leave it, and the checks that turn it into a plan. */
@NullMarked
package tap.internal.declare;

import org.jspecify.annotations.NullMarked;
