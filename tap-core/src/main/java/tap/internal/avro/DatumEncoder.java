package tap.internal.avro;

import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.codec.ByteSink;
import tap.type.RecordType;
import tap.type.TypeException;

/** Encodes one record at a time, within the limits. For one thread. */
public final class DatumEncoder {
  private final RecordType<?> type;
  private final @Nullable FlatCodec flat;
  private @Nullable ValueWriter values;
  private final Output record;
  private final int maxRecordBytes;

  /** An encoder under the type's own schema. */
  public DatumEncoder(RecordType<?> type, AvroOptions options) {
    this.type = type;
    this.flat = FlatCodec.of(type);
    this.record = new Output(options.maxDepth());
    this.maxRecordBytes = options.maxRecordBytes();
  }

  /** The bytes of a record, valid until the next call. */
  public ByteSink encode(@Nullable Object value) throws FormatException {
    record.reset();
    try {
      if (!writeFlat(value)) {
        values = values == null ? ValueWriters.of(type, type.schema()) : values;
        values.write(value, record);
      }
    } catch (BadDatum | TypeException | ClassCastException e) {
      throw new FormatException("", "", BadDatum.of(e).describe(), e);
    } catch (StackOverflowError e) {
      throw new FormatException(
          "a record is nested too deeply for this thread's stack. Lower the format's maxDepth or raise -Xss");
    }
    if (record.bytes.size() > maxRecordBytes) {
      throw new FormatException(
          "a record takes "
              + record.bytes.size()
              + " bytes, more than the limit of "
              + maxRecordBytes
              + ". Raise the format's maxRecordBytes");
    }
    return record.bytes;
  }

  private boolean writeFlat(@Nullable Object value) {
    if (flat == null || value == null || value.getClass() != type.javaClass()) {
      return false;
    }
    try {
      flat.write(value, record);
      return true;
    } catch (RuntimeException unexplained) {
      record.reset();
      return false;
    }
  }
}
