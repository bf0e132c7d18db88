package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.internal.format.FieldBinding;
import tap.type.Field;
import tap.type.RecordType;

/** Makes the fields of a group into a record. */
final class GroupReader extends FieldReader {
  final FieldBinding binding;
  final List<FieldReader> readers = new ArrayList<>();

  /** The field that each reader fills; null for one that only tells whether the group is null. */
  final List<@Nullable Field> targets = new ArrayList<>();

  /** How many groups were read since the missing fields were last counted. */
  long uncounted;

  GroupReader(ParquetField field, RecordType<?> type, FieldBinding binding) {
    super(field, type);
    this.binding = binding;
  }

  void add(FieldReader reader, @Nullable Field target) {
    readers.add(reader);
    targets.add(target);
    columns.addAll(reader.columns);
  }

  @Override
  Object readPresent() throws IOException {
    uncounted++;
    @Nullable Object[] values = binding.newValues();
    for (int i = 0; i < readers.size(); i++) {
      Object value = readers.get(i).read();
      Field target = targets.get(i);
      if (target != null) {
        values[target.index()] = value;
      }
    }
    return create(values);
  }

  /** The record with these fields, or a {@link Misfit} if one of them is or it refuses them. */
  Object create(@Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Misfit misfit) {
        return misfit.in(type.storedFields().get(i).name(), show(values));
      }
    }
    try {
      return type.create(values);
    } catch (RuntimeException e) {
      return Misfit.of(e, show(values));
    }
  }

  private String show(@Nullable Object[] values) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < readers.size(); i++) {
      Field target = targets.get(i);
      if (target != null) {
        text.add(
            Misfit.show(readers.get(i).field.name()) + ": " + Misfit.show(values[target.index()]));
      }
    }
    return text.toString();
  }
}
