/**
 * Lowers a stage to jobs, and holds the map and reduce task code that every engine runs. An {@link
 * tap.internal.exec.Engine} only places tasks and moves their bytes.
 */
@NullMarked
package tap.internal.exec;

import org.jspecify.annotations.NullMarked;
