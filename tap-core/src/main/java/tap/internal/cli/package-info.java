/** From a command line or a program's settings to a plan that is ready to run. */
@NullMarked
package tap.internal.cli;

import org.jspecify.annotations.NullMarked;
