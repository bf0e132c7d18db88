package tap.internal.format;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.ReadContext;
import tap.internal.type.Projection;
import tap.internal.type.avro.AvroDefaults;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * How the columns of one file or table fill the fields of a record type: {@link FieldNames} matches
 * them, other columns are passed over, and missing fields get their {@link FieldDefaults}.
 */
public final class FieldBinding {
  private final RecordType<?> type;
  private final FieldDefaults defaults;
  private final @Nullable Field[] targets;
  private final List<Field> missing = new ArrayList<>();

  private FieldBinding(RecordType<?> type, List<String> names, String source, boolean strict) {
    if (type.kind() != Kind.RECORD) {
      throw new TypeException(source + "'s record cannot be read as " + type);
    }
    this.type = type;
    this.defaults = new FieldDefaults(type);
    this.targets = new Field[names.size()];
    FieldNames match;
    try {
      match = FieldNames.of(type, names);
    } catch (BadValue ambiguous) {
      throw new TypeException(
          source + " has several fields that could be one of " + type + ": " + ambiguous.reason(),
          ambiguous);
    }
    int[] positions = match.positions();
    for (Field field : type.storedFields()) {
      if (positions[field.index()] == FieldNames.ABSENT) {
        missing.add(field);
      } else {
        targets[positions[field.index()]] = field;
      }
    }
    RecordType<?> declared = Projection.declared(type);
    if (match.bound() == 0
        && !names.isEmpty()
        && !missing.isEmpty()
        && declared.javaClass() != GenericRecord.class) {
      throw new TypeException(
          source
              + " has none of the fields of "
              + type
              + ". Its fields: "
              + String.join(", ", names));
    }
    for (Field field : missing) {
      boolean mayBeNull =
          !strict && field.type().isNullable() && !AvroDefaults.hasOwnSchema(declared);
      if (!defaults.has(field) && !mayBeNull) {
        throw new TypeException(
            "%s has no field %s, and %s.%s has no default. %s%s. Its fields: %s"
                .formatted(
                    source,
                    field.storedName(),
                    type,
                    field.name(),
                    defaults.advice(field, FieldNames.nearest(field, match.unbound())),
                    !strict && declared.isPlainClass() ? otherCures(declared) : "",
                    String.join(", ", names)));
      }
    }
  }

  private static String otherCures(RecordType<?> declared) {
    return ". Or declare it with a class such as Long in place of long"
        + (declared.isMutable() ? ", or give it an initialiser other than zero or false" : "");
  }

  /**
   * The binding of the fields in a file's schema, in their order. As in Avro's schema of a class, a
   * field that may be null has null as its default.
   *
   * @throws TypeException if the file lacks a field that has no default
   */
  public static FieldBinding of(RecordType<?> type, List<String> names) {
    return new FieldBinding(type, names, "the file", false);
  }

  /**
   * The binding of a table's columns. Only a field with a declared default may lack one.
   *
   * @param source what messages call the table, such as "the table"
   * @throws TypeException if the table lacks a column
   */
  public static FieldBinding ofTable(RecordType<?> type, List<String> names, String source) {
    return new FieldBinding(type, names, source, true);
  }

  /** The field that the column at a position fills; null if it is to be skipped. */
  public @Nullable Field fieldOf(int position) {
    return targets[position];
  }

  /** A new array for {@link RecordType#create}, holding the defaults of the missing fields. */
  public @Nullable Object[] newValues() {
    @Nullable Object[] values = new Object[type.storedFields().size()];
    for (int i = 0; i < missing.size(); i++) {
      values[missing.get(i).index()] = defaults.value(missing.get(i));
    }
    return values;
  }

  /** Tells the run's summary that so many records lacked each of the missing fields. */
  public void countMissing(ReadContext context, long records) {
    for (Field field : missing) {
      countMissing(context, type, field, records);
    }
  }

  /** Tells the run's summary that so many records of a class lacked a field. */
  public static void countMissing(
      ReadContext context, RecordType<?> type, Field field, long records) {
    RecordType<?> declared = Projection.declared(type);
    // A type that was taken from the files has no field that the user counts on.
    boolean named = !declared.name().equals(Row.class.getName());
    if (records > 0 && named && field.index() < type.fields().size()) {
      context.count("records without " + declared + "." + field.name(), records);
    }
  }
}
