package tap.internal.codec;

import tap.type.RecordType;

/** Writes values as compact, self-delimiting bytes and reads them back exactly. Thread-safe. */
public interface Codec<T> {
  /** Appends a value. Throws a {@link TypeException} for one that would not come back whole. */
  void write(T value, ByteSink out);

  /** Reads the next value, as a fresh object. */
  T read(ByteSource in);

  /** The codec of a type; cached. */
  @SuppressWarnings("unchecked")
  static <T> Codec<T> of(RecordType<T> type) {
    return (Codec<T>) Codecs.of(type);
  }
}
