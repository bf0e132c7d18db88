/**
 * What every engine needs whose tasks run in other processes: the job's payload and folder, the
 * program's class path, its static fields and secrets, and the way back for a failure.
 */
@NullMarked
package tap.internal.remote;

import org.jspecify.annotations.NullMarked;
