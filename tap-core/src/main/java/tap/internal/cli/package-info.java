/** The command line of a {@code TapApp}: its options, and what each of them asks for. */
@NullMarked
package tap.internal.cli;

import org.jspecify.annotations.NullMarked;
