package tap.internal.codec;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.RecordType;

/** A record that is no plain class (a row, an Avro record, a message), field by field. */
final class FieldsCodec implements Codec<Object> {
  private static final Object[] NO_GROUP = {};

  private final RecordType<?> type;
  private final Field[] stored;
  private final List<Codec<Object>> codecs = new ArrayList<>();
  private final int[] grouped;

  /** The fields in {@code grouped} are not stored: they come from the group, in that order. */
  FieldsCodec(RecordType<?> type, Codecs parts, int[] grouped) {
    this.type = type;
    this.grouped = grouped;
    List<Field> fields = new ArrayList<>();
    for (Field field : type.storedFields()) {
      if (GroupFields.indexOf(grouped, field) < 0) {
        fields.add(field);
        codecs.add(parts.part(field.type()));
      }
    }
    this.stored = fields.toArray(new Field[0]);
  }

  @Override
  @SuppressWarnings("NullAway") // The codec of a part takes null.
  public void write(Object record, ByteSink out) {
    type.check(Checks.present(type, record));
    for (int i = 0; i < stored.length; i++) {
      codecs.get(i).write(stored[i].get(record), out);
    }
  }

  @Override
  public Object read(ByteSource in) {
    return read(NO_GROUP, in);
  }

  Object read(@Nullable Object[] group, ByteSource in) {
    @Nullable Object[] values = new Object[type.storedFields().size()];
    for (int i = 0; i < grouped.length; i++) {
      values[grouped[i]] = group[i];
    }
    for (int i = 0; i < stored.length; i++) {
      values[stored[i].index()] = codecs.get(i).read(in);
    }
    return type.create(values);
  }
}
