/** JMH benchmarks of the hot parts. */
@NullMarked
package tap.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
