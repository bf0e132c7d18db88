/**
 * What an engine is given and what it gives back: a {@link tap.internal.exec.Job} and its result.
 * An {@link tap.internal.exec.Engine} only places tasks and moves their bytes.
 */
@NullMarked
package tap.internal.exec;

import org.jspecify.annotations.NullMarked;
