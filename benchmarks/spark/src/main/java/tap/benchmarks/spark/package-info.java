/** The workloads as Spark programs. */
@NullMarked
package tap.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
