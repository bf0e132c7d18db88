package tap.format.avro;

import java.io.IOException;
import java.util.function.Supplier;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.internal.avro.DatumDecoder;
import tap.internal.avro.DatumEncoder;

/**
 * Single records in Avro's binary encoding. A format that can translate to and from it gets every
 * record type, and Avro's resolution rules, without knowing about them.
 */
public final class AvroDatums {
  private AvroDatums() {}

  /** Made by {@link AvroBasedFormat#encoder}. For one thread. */
  public static final class Encoder<T> {
    private final DatumEncoder encoder;

    Encoder(DatumEncoder encoder) {
      this.encoder = encoder;
    }

    /** The bytes of a record. */
    public byte[] encode(T record) throws FormatException {
      return encoder.encode(record).toByteArray();
    }
  }

  /** Made by {@link AvroBasedFormat#decoder}. For one thread. */
  public static final class Decoder<T> {
    private final DatumDecoder decoder;

    Decoder(DatumDecoder decoder) {
      this.decoder = decoder;
    }

    /**
     * Decodes the record in the first bytes of an array; false if the context took it as a reject.
     */
    public boolean decode(byte[] bytes, int length, Supplier<String> position, ReadContext context)
        throws IOException {
      decoder.reset(bytes, length);
      return decoder.decode(position, context);
    }

    /** The last record decoded. */
    @SuppressWarnings({"unchecked", "NullAway"}) // Null only for a nullable type.
    public T record() {
      return (T) decoder.value();
    }
  }
}
