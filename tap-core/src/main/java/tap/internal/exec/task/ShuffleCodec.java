package tap.internal.exec.task;

import java.io.IOException;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.codec.GroupedCodec;
import tap.internal.codec.KeyWriter;
import tap.internal.plan.Frozen;
import tap.internal.plan.Grouping;
import tap.type.BoundKey;

/**
 * One task's encoding of a grouping's records. A shuffled record is a group key, a sort key and a
 * value. The value is
 *
 * <ul>
 *   <li>without combining, the record less the fields that the group key holds;
 *   <li>with a combiner, a varint weight (twice the mapped records it stands for), then that;
 *   <li>with an aggregate, the weight, the exact value of the key, then an accumulator.
 * </ul>
 */
@SuppressWarnings("NullAway") // A record is null only when its type, and so its codec, allows it.
final class ShuffleCodec {
  private static final Object[] NO_FIELDS = {};
  private static final int SHOWN_CHARS = 200;

  private final @Nullable BoundKey<Object, ?> key;
  private final @Nullable KeyWriter<Object> groupKey;
  private final @Nullable KeyWriter<Object> sortKey;
  private final @Nullable GroupedCodec<Object> grouped;
  private final Codec<Object> whole;
  private final @Nullable Codec<Object> keyValue;

  ShuffleCodec(Grouping grouping) throws IOException {
    key = ownCopy(grouping.key());
    BoundKey<Object, ?> order = ownCopy(grouping.order());
    boolean aggregates = grouping.aggregation() != null;
    groupKey = key == null ? null : KeyWriter.of(key);
    sortKey = order == null ? null : KeyWriter.of(order);
    grouped = key == null || aggregates ? null : GroupedCodec.of(grouping.type().erased(), key);
    whole =
        grouped != null
            ? null
            : Codec.of(
                (aggregates ? grouping.aggregation().accumulator() : grouping.type()).erased());
    keyValue = key != null && aggregates ? Codec.of(key.type().nullable().erased()) : null;
  }

  // A key function may capture something that is not thread-safe.
  @SuppressWarnings("unchecked")
  private static @Nullable BoundKey<Object, ?> ownCopy(@Nullable BoundKey<?, ?> key)
      throws IOException {
    return (BoundKey<Object, ?>)
        (key == null || key.functions().isEmpty() ? key : Frozen.of(key).thaw());
  }

  boolean sorts() {
    return sortKey != null;
  }

  void writeGroupKey(@Nullable Object record, ByteSink out) {
    if (groupKey != null) {
      groupKey.write(record, out);
    }
  }

  void writeSortKey(@Nullable Object record, ByteSink out) {
    if (sortKey != null) {
      sortKey.write(record, out);
    }
  }

  /** Writes a record or, with an aggregate, an accumulator. */
  void writeValue(@Nullable Object value, ByteSink out) {
    if (grouped != null) {
      grouped.write(value, out);
    } else {
      whole.write(value, out);
    }
  }

  /** Decodes what {@link #readValue} needs from a group key. */
  Object[] readGroup(ByteSource groupKey) {
    return grouped == null ? NO_FIELDS : grouped.readGroup(groupKey);
  }

  Object readValue(Object[] group, ByteSource in) {
    return grouped == null ? whole.read(in) : grouped.read(group, in);
  }

  /** Writes the exact key of a record, which equal keys' bytes do not tell apart. */
  void writeKeyValue(@Nullable Object record, ByteSink out) {
    if (keyValue != null) {
      keyValue.write(key.apply(record), out);
    }
  }

  @Nullable Object readKeyValue(ByteSource in) {
    return keyValue == null ? null : keyValue.read(in);
  }

  /** The key of a record, as text for people. */
  String showKeyOf(@Nullable Object record) {
    return show(key == null ? null : key.apply(record));
  }

  String show(@Nullable Object value) {
    if (key == null) {
      return "(all)";
    }
    String text =
        value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(value);
    return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
  }

  /** Where a failure in a group happened. */
  static String inGroup(String key) {
    return "in the group with key " + key;
  }
}
