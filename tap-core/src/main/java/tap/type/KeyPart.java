package tap.type;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.internal.type.FunctionTypes;

/** One field, function or whole record in a {@link BoundKey}. */
public final class KeyPart<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final RecordType<T> recordType;
  private final RecordType<?> type;
  private final @Nullable KeyFunction<T, ?> function;
  private final int[] path;
  private final String name;
  private final boolean descending;
  private final boolean nullGreatest;

  private KeyPart(
      RecordType<T> recordType,
      RecordType<?> type,
      @Nullable KeyFunction<T, ?> function,
      int[] path,
      String name,
      boolean descending,
      boolean nullGreatest) {
    this.recordType = recordType;
    this.type = type;
    this.function = function;
    this.path = path;
    this.name = name;
    this.descending = descending;
    this.nullGreatest = nullGreatest;
  }

  @SuppressWarnings("unchecked")
  static <T> KeyPart<T> ofFunction(
      RecordType<T> recordType,
      KeyFunction<?, ?> function,
      RecordType<?> type,
      boolean descending,
      boolean nullGreatest) {
    return new KeyPart<>(
        recordType,
        type.nullable(),
        (KeyFunction<T, ?>) function,
        new int[0],
        "function",
        descending,
        nullGreatest);
  }

  /** A field by its dotted name, or the whole record for null. */
  static <T> KeyPart<T> ofField(
      RecordType<T> recordType, @Nullable String name, boolean descending, boolean nullGreatest) {
    RecordType<?> type = recordType;
    int[] path = {};
    String rest = name;
    while (rest != null) {
      int dot = type.field(rest).isPresent() ? -1 : rest.indexOf('.');
      Field field = find(type, dot < 0 ? rest : rest.substring(0, dot));
      path = Arrays.copyOf(path, path.length + 1);
      path[path.length - 1] = field.index();
      type = type.isNullable() ? field.type().nullable() : field.type();
      rest = dot < 0 ? null : rest.substring(dot + 1);
    }
    return new KeyPart<>(
        recordType, type, null, path, name == null ? "record" : name, descending, nullGreatest);
  }

  private static Field find(RecordType<?> type, String name) {
    Optional<Field> field = type.field(name);
    if (field.isPresent()) {
      return field.get();
    }
    StringJoiner names = new StringJoiner(", ", "Its fields: ", "");
    names.setEmptyValue("It has no fields: use the whole value or a function as the key");
    for (Field each : type.fields()) {
      names.add(each.name());
    }
    throw new TypeException(
        type + " has no field " + (name.isEmpty() ? "with an empty name" : name) + ". " + names);
  }

  /** The type of the records that this part is taken from. */
  public RecordType<T> recordType() {
    return recordType;
  }

  /** The type of this part's values. */
  public RecordType<?> type() {
    return type;
  }

  /** The field's dotted name, "function" or "record". */
  public String name() {
    return name;
  }

  /** Whether larger values come first. */
  public boolean isDescending() {
    return descending;
  }

  /** Whether null counts as the greatest value, and not as the least. */
  public boolean isNullGreatest() {
    return nullGreatest;
  }

  /** The function, if this part is one. */
  public Optional<KeyFunction<T, ?>> function() {
    return Optional.ofNullable(function);
  }

  /** The field, if this part is a field of the record itself and not of a nested one. */
  public Optional<Field> topLevelField() {
    return path.length == 1 ? Optional.of(recordType.fields().get(path[0])) : Optional.empty();
  }

  /** The top-level field whose value this part is: by name, or by reference to a plain getter. */
  public Optional<Field> sameField() {
    return function == null
        ? topLevelField()
        : FunctionTypes.fieldOf(function, recordType)
            .filter(field -> field.type().nullable().equals(type));
  }

  /** The fields that lead from the record to this part; none for a function or the whole record. */
  public List<Field> path() {
    List<Field> fields = new ArrayList<>();
    RecordType<?> owner = recordType;
    for (int index : path) {
      fields.add(owner.fields().get(index));
      owner = owner.fields().get(index).type();
    }
    return fields;
  }

  /** Whether this part is the whole record. */
  public boolean isWhole() {
    return function == null && path.length == 0;
  }

  /** This part of a record's key. A field of a null record is null. */
  public @Nullable Object get(T record) {
    if (function != null) {
      return function.apply(record);
    }
    Object value = record;
    RecordType<?> owner = recordType;
    for (int i = 0; i < path.length && value != null; i++) {
      Field field = owner.fields().get(path[i]);
      value = field.get(value);
      owner = field.type();
    }
    return value;
  }
}
