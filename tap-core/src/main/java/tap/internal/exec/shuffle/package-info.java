/**
 * Serialized records under a memory budget: partitioning, hashing, sorting, spilling and merging.
 * Nothing here decodes a record or waits for memory.
 */
@NullMarked
package tap.internal.exec.shuffle;

import org.jspecify.annotations.NullMarked;
