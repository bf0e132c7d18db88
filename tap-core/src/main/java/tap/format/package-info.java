/**
 * Where records come from and go to. A {@link tap.format.Format} turns the bytes of files into
 * records and back; a {@link tap.format.Source} is any input that can be read in parallel.
 */
@NullMarked
package tap.format;

import org.jspecify.annotations.NullMarked;
