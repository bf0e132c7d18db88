/**
 * The embedded engine: tasks on this process's threads, and a shuffle through memory and spills.
 */
@NullMarked
package tap.internal.exec.local;

import org.jspecify.annotations.NullMarked;
