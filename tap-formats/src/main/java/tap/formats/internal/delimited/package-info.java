/** Reads and writes CSV and TSV. */
@NullMarked
package tap.formats.internal.delimited;

import org.jspecify.annotations.NullMarked;
