/** The index of a side input whose key is one whole number, which most joins have. */
@NullMarked
package tap.internal.exec.index;

import org.jspecify.annotations.NullMarked;
