/**
 * Lowers a stage to jobs, and holds the map and reduce task code that every engine runs. An {@link
 * tap.internal.task.Engine} only places tasks and moves their bytes.
 */
@NullMarked
package tap.internal.task;

import org.jspecify.annotations.NullMarked;
