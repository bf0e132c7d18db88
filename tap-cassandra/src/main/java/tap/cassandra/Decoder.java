package tap.cassandra;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a CQL value into a field's value. */
interface Decoder {
  /**
   * Decodes a value exactly, and leaves the buffer as it is. Null stands for a number, say, of no
   * bytes, which old clients wrote for null.
   *
   * @throws TypeException if the field cannot hold it
   */
  @Nullable Object decode(ByteBuffer bytes);
}
