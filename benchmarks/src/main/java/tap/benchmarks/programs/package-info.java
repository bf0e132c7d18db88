/** Tap programs for the workloads that no example covers. */
@NullMarked
package tap.benchmarks.programs;

import org.jspecify.annotations.NullMarked;
