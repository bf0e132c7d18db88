/** Classes generated at run time, so that fields are reached without reflection. */
@NullMarked
package tap.internal.codec.gen;

import org.jspecify.annotations.NullMarked;
