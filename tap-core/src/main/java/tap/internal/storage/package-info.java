/** Lists, reads, writes, syncs, renames and locks files, wherever they are kept. */
@NullMarked
package tap.internal.storage;

import org.jspecify.annotations.NullMarked;
