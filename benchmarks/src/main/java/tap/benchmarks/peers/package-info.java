/** The programs that Tap is compared with, except Spark's, which need a class path of their own. */
@NullMarked
package tap.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
