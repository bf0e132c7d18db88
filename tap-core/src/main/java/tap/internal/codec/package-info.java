/** Records and keys as bytes, for the shuffle. These bytes never outlive a run. */
@NullMarked
package tap.internal.codec;

import org.jspecify.annotations.NullMarked;
