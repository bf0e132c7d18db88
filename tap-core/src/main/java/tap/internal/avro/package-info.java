/**
 * Binds record types to Avro files. The Avro library parses schemas and compresses blocks. Blocks
 * are framed and decoded here, because its readers take a cut file for a whole one.
 */
@NullMarked
package tap.internal.avro;

import org.jspecify.annotations.NullMarked;
