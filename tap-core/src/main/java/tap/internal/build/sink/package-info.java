/** Hands finished rows to sinks, and remembers what each was sent. */
@NullMarked
package tap.internal.build.sink;

import org.jspecify.annotations.NullMarked;
