/** The implementations of {@link tap.type.RecordType}, and conversions between values. */
@NullMarked
package tap.internal.type;

import org.jspecify.annotations.NullMarked;
