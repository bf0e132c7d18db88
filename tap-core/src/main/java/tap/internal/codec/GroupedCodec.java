package tap.internal.codec;

import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;
import tap.type.RecordType;

/**
 * Writes a record without the fields that its group key's bytes already hold exactly, and puts them
 * back on reading. A record may take zero bytes. Thread-safe.
 */
public interface GroupedCodec<T> {
  /** Appends what the group key does not hold. */
  void write(T record, ByteSink out);

  /**
   * Decodes what {@link #read} needs from the bytes that the group key's {@link KeyWriter} wrote.
   * The source may be left anywhere inside the key.
   */
  @Nullable Object[] readGroup(ByteSource groupKey);

  /** Reads the next record of a group, as a fresh object. */
  T read(@Nullable Object[] group, ByteSource in);

  /** The codec for records under a group key; cached. */
  @SuppressWarnings("unchecked")
  static <T> GroupedCodec<T> of(RecordType<T> type, BoundKey<T, ?> groupKey) {
    return (GroupedCodec<T>) GroupedCodecs.of(type, groupKey);
  }
}
