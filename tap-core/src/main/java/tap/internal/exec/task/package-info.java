/** The map and reduce task code that every engine runs. */
@NullMarked
package tap.internal.exec.task;

import org.jspecify.annotations.NullMarked;
