/**
 * The inside of {@link tap.formats.ProtobufFormat}, and messages as record types; not for direct
 * use.
 */
@NullMarked
package tap.formats.internal.protobuf;

import org.jspecify.annotations.NullMarked;
