/** Runs whole processes in turn, checks their rows and tabulates their times. */
@NullMarked
package tap.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
