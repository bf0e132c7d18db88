/** What is compared. A class here named {@code FooBarSuite} is the suite {@code foo-bar}. */
@NullMarked
package tap.benchmarks.suites;

import org.jspecify.annotations.NullMarked;
