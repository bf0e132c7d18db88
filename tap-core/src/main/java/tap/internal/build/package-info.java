/** Runs a plan: locks its outputs, schedules the stale phases and tells a listener. */
@NullMarked
package tap.internal.build;

import org.jspecify.annotations.NullMarked;
