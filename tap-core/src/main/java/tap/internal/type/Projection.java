package tap.internal.type;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.RecordModel;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Rows of some of a record's fields. Unlike a tuple's columns, they keep all that the record says
 * of them: whether they may be null, their defaults and aliases, and the units of their times.
 */
public final class Projection implements RecordModel<Row> {
  private static final long serialVersionUID = 1L;

  private final RecordType<?> whole;

  @SuppressWarnings("serial")
  private final List<Integer> indexes;

  private Projection(RecordType<?> whole, List<Integer> indexes) {
    this.whole = whole;
    this.indexes = indexes;
  }

  /** The type of rows of these {@linkplain RecordType#storedFields fields} of a record type. */
  public static RecordType<Row> of(RecordType<?> whole, List<Field> fields) {
    return RecordType.ofModel(
        new Projection(whole.nonNull(), fields.stream().map(Field::index).toList()));
  }

  /**
   * The type that the user declared: the whole record for a projection, and else the type itself.
   */
  public static RecordType<?> declared(RecordType<?> type) {
    return type instanceof StructType<?> struct && struct.model() instanceof Projection part
        ? declared(part.whole)
        : type;
  }

  /** It has a name of its own, since a field may hold the whole record. */
  public Schema schema() {
    Schema all = whole.schema();
    return Schema.createRecord(
        "Part",
        all.getDoc(),
        all.getFullName(),
        false,
        indexes.stream()
            .map(all.getFields()::get)
            .map(field -> new Schema.Field(field, field.schema()))
            .toList());
  }

  @Override
  public Class<Row> javaClass() {
    return Row.class;
  }

  @Override
  public List<Member> members() {
    return indexes.stream()
        .map(whole.storedFields()::get)
        .map(field -> new Member(field.name(), field.type(), field.storedName(), field.aliases()))
        .toList();
  }

  @Override
  public @Nullable Object get(Row row, int member) {
    return row.get(member);
  }

  @Override
  public Row create(@Nullable Object[] values) {
    return Row.of(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Projection model
        && whole.equals(model.whole)
        && indexes.equals(model.indexes);
  }

  @Override
  public int hashCode() {
    return 31 * whole.hashCode() + indexes.hashCode();
  }

  @Override
  public String toString() {
    return whole.toString();
  }
}
