/** Reads and writes JSON. */
@NullMarked
package tap.formats.internal.json;

import org.jspecify.annotations.NullMarked;
