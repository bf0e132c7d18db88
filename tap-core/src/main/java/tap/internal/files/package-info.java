/** Files as a source and a sink: listing, choice of format, gzip, splits, parts and partitions. */
@NullMarked
package tap.internal.files;

import org.jspecify.annotations.NullMarked;
