package tap.internal.codec;

import tap.type.BoundKey;

/**
 * Writes a record's key as bytes whose unsigned order is the key's order. Equal keys have equal
 * bytes, also across two keys that {@link BoundKey#canEqual}, and no key is a prefix of another.
 * Thread-safe if the key's functions are.
 */
public interface KeyWriter<T> {
  /** Appends the key of a record. A key without parts appends nothing. */
  void write(T record, ByteSink out);

  /** The writer of a key. Its code is cached, and shared with copies of the key. */
  @SuppressWarnings("unchecked")
  static <T> KeyWriter<T> of(BoundKey<T, ?> key) {
    return (KeyWriter<T>) GeneratedKeyWriter.create(key);
  }
}
