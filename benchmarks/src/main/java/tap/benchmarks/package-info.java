/** The command line of the benchmarks. */
@NullMarked
package tap.benchmarks;

import org.jspecify.annotations.NullMarked;
