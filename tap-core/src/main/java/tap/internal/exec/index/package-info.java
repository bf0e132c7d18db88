/** The index of a side input whose key is made of whole numbers, which most joins have. */
@NullMarked
package tap.internal.exec.index;

import org.jspecify.annotations.NullMarked;
