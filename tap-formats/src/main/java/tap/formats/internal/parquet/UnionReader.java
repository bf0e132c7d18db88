package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** Gives the value of the one field of a group that is set. */
final class UnionReader extends FieldReader {
  private final List<FieldReader> members;

  UnionReader(ParquetField field, RecordType<?> type, List<FieldReader> members) {
    super(field, type);
    this.members = members;
    for (FieldReader member : members) {
      columns.addAll(member.columns);
    }
  }

  @Override
  @Nullable Object readPresent() throws IOException {
    Object value = null;
    int set = 0;
    for (FieldReader member : members) {
      if (member.enter(field.definition() + 1)) {
        value = member.readPresent();
        set++;
      }
    }
    if (set != 1) {
      throw new IOException(set + " members of the union " + field.name() + " are set");
    }
    return value;
  }
}
