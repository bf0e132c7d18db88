/** Reads and writes EDN. */
@NullMarked
package tap.formats.internal.edn;

import org.jspecify.annotations.NullMarked;
