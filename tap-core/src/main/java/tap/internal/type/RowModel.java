package tap.internal.type;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.RecordModel;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** Rows with named, typed columns. */
public final class RowModel implements RecordModel<Row> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial")
  private final List<String> names;

  @SuppressWarnings("serial")
  private final List<RecordType<?>> types;

  /** The columns that some of the files lack, in a type that was taken from files. */
  @SuppressWarnings("serial")
  private final List<String> optional;

  private RowModel(List<String> names, List<RecordType<?>> types, List<String> optional) {
    this.optional = List.copyOf(optional);
    this.names = List.copyOf(names);
    this.types = List.copyOf(types);
  }

  /** Whether a file may lack this field, because it was not in all that gave the type. */
  public static boolean isOptional(RecordType<?> type, Field field) {
    return type instanceof StructType<?> struct
        && struct.model() instanceof RowModel rows
        && rows.optional.contains(field.name());
  }

  public static RowModel of(
      List<String> names, List<? extends RecordType<?>> types, List<String> optional) {
    if (names.size() != types.size()) {
      throw new TypeException(
          "A tuple needs one type for each name, but has " + names + " and " + types);
    }
    Set<String> seen = new HashSet<>();
    List<RecordType<?>> nullable = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (!seen.add(names.get(i))) {
        throw new TypeException("A tuple has two columns named " + names.get(i) + ". Rename one");
      }
      nullable.add(types.get(i).nullable());
    }
    return new RowModel(names, nullable, optional);
  }

  @Override
  public Class<Row> javaClass() {
    return Row.class;
  }

  @Override
  public List<Member> members() {
    List<Member> members = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      members.add(new Member(names.get(i), types.get(i)));
    }
    return members;
  }

  @Override
  public @Nullable Object get(Row row, int member) {
    return row.get(member);
  }

  @Override
  public Row create(@Nullable Object[] values) {
    Row row = Row.of(values);
    check(row);
    return row;
  }

  @Override
  public void check(Object record) {
    if (!(record instanceof Row row)) {
      throw Mismatch.of(Row.class, record);
    }
    if (row.size() != names.size()) {
      throw new TypeException("A row of " + row.size() + " values does not fit " + this);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowModel model
        && names.equals(model.names)
        && types.equals(model.types)
        && optional.equals(model.optional);
  }

  @Override
  public int hashCode() {
    return 31 * names.hashCode() + types.hashCode();
  }

  @Override
  public String toString() {
    return "Row(" + String.join(", ", names) + ")";
  }
}
