package tap.query;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.TapContext;
import tap.internal.type.ScalarCasts;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Makes a sink's record from a row's values. Nothing is rounded: what does not fit is an error. */
final class Filling implements Serializable {
  private static final long serialVersionUID = 1;

  /** How a sink takes values. */
  enum Style {
    /** As its type declares them. */
    TYPED,
    /** Each as text, in order. */
    CELLS,
    /** All in one line of text. */
    LINE
  }

  private final RecordType<?> type;
  private final Style style;
  private final List<String> variables;

  /** For each field of a record, the column that fills it or -1. Empty for other sinks. */
  private final int[] columns;

  /**
   * How rows of these variables fill a type.
   *
   * @param partial whether fields may be left null and variables left out, as in a trap
   * @throws IllegalArgumentException if they cannot
   */
  Filling(RecordType<?> type, Style style, List<String> variables, boolean partial) {
    this.type = type;
    this.style = style;
    this.variables = variables;
    List<String> fields = type.fields().stream().map(Field::name).toList();
    boolean whole = variables.size() == 1 && fields.size() > 1 && !partial;
    boolean fits = fields.isEmpty() ? variables.size() == 1 : variables.size() == fields.size();
    if (!fits && !whole && !partial && style != Style.LINE && type.kind() != Kind.LIST) {
      throw new IllegalArgumentException(
          "the query has the outputs %s, but %s has %s. Give it one output for each field"
              .formatted(variables, type, fields.isEmpty() ? "one value" : "the fields " + fields));
    }
    columns = whole ? new int[0] : match(fields, variables, partial);
  }

  /** By name, and then in order. A partial row is filled in order only if no name matches. */
  private static int[] match(List<String> fields, List<String> variables, boolean partial) {
    List<@Nullable String> free = new ArrayList<>();
    variables.forEach(variable -> free.add(Variables.loosely(variable)));
    int[] columns = new int[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = free.indexOf(Variables.loosely(fields.get(i)));
      if (columns[i] >= 0) {
        free.set(columns[i], null);
      }
    }
    if (!partial || Arrays.stream(columns).allMatch(column -> column < 0)) {
      int next = 0;
      for (int i = 0; i < columns.length; i++) {
        while (next < free.size() && free.get(next) == null) {
          next++;
        }
        if (columns[i] < 0 && next < free.size()) {
          columns[i] = next++;
        }
      }
    }
    return columns;
  }

  /** Writes the record for a row. */
  @SuppressWarnings("NullAway") // The record is null only if its type allows that.
  void write(List<?> row, TapContext<Object> context) {
    context.write(record(row));
  }

  private @Nullable Object record(List<?> row) {
    if (style == Style.LINE) {
      return CellValues.line(row);
    } else if (type.kind() == Kind.LIST) {
      List<@Nullable Object> elements = new ArrayList<>(row.size());
      for (int i = 0; i < row.size(); i++) {
        elements.add(column(row, i, type.element(), "an element"));
      }
      return type.collect(elements);
    } else if (columns.length == 0) {
      return column(row, 0, type, "the record");
    }
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < columns.length; i++) {
      Field field = type.fields().get(i);
      values[i] = column(row, columns[i], field.type(), field.name());
    }
    return type.create(values);
  }

  private @Nullable Object column(List<?> row, int column, RecordType<?> wanted, String target) {
    Object value = column < 0 ? null : row.get(column);
    try {
      return style == Style.CELLS && value != null ? CellValues.text(value) : cast(value, wanted);
    } catch (TypeException e) {
      String source = column < 0 ? "nothing" : variables.get(column);
      throw new IllegalArgumentException(
          "%s cannot fill %s of %s: %s".formatted(source, target, type, e.getMessage()), e);
    }
  }

  private static @Nullable Object cast(@Nullable Object value, RecordType<?> wanted) {
    if (value == null) {
      if (!wanted.isNullable()) {
        throw new TypeException("it is null. Use a ? variable, or a type that allows null");
      }
      return null;
    }
    Kind kind = wanted.kind();
    if (kind.isScalar()) {
      return wanted.javaClass().isInstance(value)
          ? value
          : ScalarCasts.cast(Values.plain(value), wanted);
    }
    RecordType<?> given = RecordType.any().typeOf(value);
    if (kind.hasElements() && given.kind().hasElements()) {
      List<@Nullable Object> elements = new ArrayList<>();
      given.elements(value).forEach(element -> elements.add(cast(element, wanted.element())));
      return wanted.collect(elements);
    } else if (kind == Kind.MAP && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = wanted.newMap();
      entries.forEach((k, v) -> map.put(cast(k, wanted.mapKey()), cast(v, wanted.mapValue())));
      return map;
    } else if (!wanted.javaClass().isInstance(value)) {
      throw new TypeException("its value is " + given + ", not " + wanted);
    }
    return value;
  }
}
