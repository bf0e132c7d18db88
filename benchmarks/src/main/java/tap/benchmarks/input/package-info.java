/** The seeded input. */
@NullMarked
package tap.benchmarks.input;

import org.jspecify.annotations.NullMarked;
