package tap.cassandra;

import java.nio.ByteBuffer;

/** Turns a field's value into the bytes of a CQL value. */
interface Encoder {
  /**
   * Encodes a value exactly.
   *
   * @throws TypeException if the CQL type cannot hold it
   */
  ByteBuffer encode(Object value);
}
