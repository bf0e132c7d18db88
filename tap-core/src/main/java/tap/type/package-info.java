/** Record types and keys: what Tap knows about the values that flow through a pipe. */
@NullMarked
package tap.type;

import org.jspecify.annotations.NullMarked;
