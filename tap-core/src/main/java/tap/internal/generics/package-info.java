/** Reads Java's generic types. */
@NullMarked
package tap.internal.generics;

import org.jspecify.annotations.NullMarked;
