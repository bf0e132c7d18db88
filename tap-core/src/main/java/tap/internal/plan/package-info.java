/** What was declared, the checks that need no data, and the immutable plan that results. */
@NullMarked
package tap.internal.plan;

import org.jspecify.annotations.NullMarked;
