/** Takes a declared pipeline through its runs: chooses the periods, then plans and builds each. */
@NullMarked
package tap.internal.driver;

import org.jspecify.annotations.NullMarked;
