/**
 * The vocabulary of a pipeline. Declare {@link tap.Pipe}s, join them with {@link tap.Phase}s that
 * run your {@link tap.BaseMapper}s and {@link tap.BaseReducer}s, and run them with {@link tap.Tap}.
 */
@NullMarked
package tap;

import org.jspecify.annotations.NullMarked;
