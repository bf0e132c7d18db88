/**
 * Turns a stage into jobs: it chooses among shortcuts, fuses mappers, and cuts the input into units
 * and partitions.
 */
@NullMarked
package tap.internal.exec.lowering;

import org.jspecify.annotations.NullMarked;
