/** The 22 queries of TPC-H as Tap programs, and their data. */
@NullMarked
package tap.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
