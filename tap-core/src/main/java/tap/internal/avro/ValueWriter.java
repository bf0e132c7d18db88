package tap.internal.avro;

import org.jspecify.annotations.Nullable;

/** Encodes the values of one type under one schema. */
interface ValueWriter {
  void write(@Nullable Object value, Output out);
}
