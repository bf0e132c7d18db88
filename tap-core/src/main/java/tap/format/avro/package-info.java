/** Avro container files: the default format, and that of all intermediates. */
@NullMarked
package tap.format.avro;

import org.jspecify.annotations.NullMarked;
