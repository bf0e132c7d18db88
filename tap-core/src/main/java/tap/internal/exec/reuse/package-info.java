/**
 * Work kept for input files, so that a later run reads only those that changed. All of it is a
 * cache: it is checked before use and never synced, and losing it costs only time.
 */
@NullMarked
package tap.internal.exec.reuse;

import org.jspecify.annotations.NullMarked;
