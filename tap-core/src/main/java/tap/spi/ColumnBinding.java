package tap.spi;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.internal.format.BadValue;
import tap.internal.format.FieldBinding;
import tap.internal.format.FieldNames;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * How the columns of a connector's table fill the fields of a record, by the rules of Tap's
 * formats: by name, then by alias, then ignoring letter case and punctuation. Only a field with a
 * default may lack a column.
 *
 * @param <T> the type of the records
 */
public final class ColumnBinding<T> {
  private final RecordType<T> type;
  private final FieldBinding fields;
  private final Pushdown pushdown;
  private final Field[] unread;

  private ColumnBinding(RecordType<T> type, FieldBinding fields, Pushdown pushdown) {
    this.type = type;
    this.fields = fields;
    this.pushdown = pushdown;
    this.unread = type.fields().stream().filter(f -> !pushdown.needs(f)).toArray(Field[]::new);
  }

  /**
   * The binding for a reader.
   *
   * @param noun what messages call the table, such as "the table"
   * @param pushdown says which fields the reader may leave out
   * @throws TypeException if a field has neither a column nor a default
   */
  public static <T> ColumnBinding<T> of(
      RecordType<T> type, List<String> columns, String noun, Pushdown pushdown) {
    return new ColumnBinding<>(type, FieldBinding.ofTable(type, columns, noun), pushdown);
  }

  /**
   * For a writer: the field that goes with each column, or null.
   *
   * @throws TypeException if two columns fit a field equally well
   */
  public static List<@Nullable Field> match(RecordType<?> type, List<String> columns) {
    try {
      FieldNames names = FieldNames.of(type, columns);
      List<@Nullable Field> fields = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        fields.add(names.fieldOf(i));
      }
      return fields;
    } catch (BadValue ambiguous) {
      throw new TypeException(ambiguous.reason(), ambiguous);
    }
  }

  /**
   * A record of these values.
   *
   * @throws TypeException if its constructor refuses them, which makes the row a bad one
   */
  public static <T> T create(RecordType<T> type, @Nullable Object[] values) {
    try {
      return type.create(values);
    } catch (TypeException explained) {
      throw explained;
    } catch (RuntimeException e) {
      throw new TypeException("the constructor of " + type + " threw " + e, e);
    }
  }

  /** The type of the records. */
  public RecordType<T> type() {
    return type;
  }

  /** The field that the column at a position fills; null if the column need not be read. */
  public @Nullable Field fieldOf(int position) {
    Field field = fields.fieldOf(position);
    return field != null && pushdown.needs(field) ? field : null;
  }

  /** A new array for {@link #create}, with values for the fields that no column fills. */
  public @Nullable Object[] newValues() {
    @Nullable Object[] values = fields.newValues();
    for (Field field : unread) {
      values[field.index()] = Pushdown.blank(field);
    }
    return values;
  }
}
