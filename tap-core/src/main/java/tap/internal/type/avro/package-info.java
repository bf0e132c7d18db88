/** Record types from Avro schemas, and Avro schemas from record types. */
@NullMarked
package tap.internal.type.avro;

import org.jspecify.annotations.NullMarked;
