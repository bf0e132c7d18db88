/** Facts about the process that Tap runs in: how it was started, and whose code a class is. */
@NullMarked
package tap.internal.jvm;

import org.jspecify.annotations.NullMarked;
