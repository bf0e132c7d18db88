package tap.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.spi.Scalars;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * The query that reads one slice, checked against the table.
 *
 * @param conditions the user's, and then that of the slice
 * @param values of the user's markers, which come before the two of the slice's bounds
 * @param items a column for each field
 */
record Selection<T>(
    CassandraTable table,
    RecordType<T> type,
    String quotedName,
    List<String> conditions,
    List<byte[]> values,
    List<Item> items)
    implements Serializable {

  /** The kinds whose order in a clustering column is also Tap's. */
  private static final Set<Kind> ORDERED_ALIKE =
      Set.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.LOCAL_DATE, Kind.INSTANT);

  /**
   * What a reader must know of a column beyond its type.
   *
   * @param boundType the column's type, if the server can be given bounds for it
   */
  record Item(
      int field, String column, boolean isKey, boolean emptyWhenNull, @Nullable DataType boundType)
      implements Serializable {}

  static <T> Selection<T> of(
      Connection connection, CassandraTable table, TableSchema schema, RecordType<T> type)
      throws IOException {
    List<Item> items = new ArrayList<>();
    for (TableSchema.Binding binding : schema.bind(type, table, field -> false)) {
      if (binding.field().index() != items.size()) {
        throw new IllegalArgumentException(
            "field " + binding.field().name() + " can be read from only one column");
      }
      Column column = binding.column();
      try {
        Decoders.of(column.type(), binding.field().type());
      } catch (TypeException e) {
        throw binding.mismatch(e);
      }
      DataType boundType = takesBounds(table, schema, binding) ? column.type() : null;
      items.add(
          new Item(
              items.size(), column.name(), column.isKey(), column.isOpenCollection(), boundType));
    }

    // The user's text goes first and ends its line: a LIMIT or comment cannot spoil a slice.
    Restriction restriction = table.restriction;
    List<String> conditions = new ArrayList<>(restriction.conditions());
    boolean sliced = Ring.of(schema.partitioner()).isPresent();
    if (sliced) {
      String token = "token(" + Column.quoted(schema.columns(Column.Role.PARTITION_KEY)) + ")";
      conditions.add(token + " > ? AND " + token + " <= ?");
    }
    List<byte[]> values = List.of();
    if (!restriction.conditions().isEmpty()) {
      String cql = cql(items, schema.quoted(), conditions);
      PreparedStatement prepared =
          schema.prepare(connection, table, cql, "use the condition " + restriction);
      values = restriction.bind(prepared.getVariableDefinitions(), sliced ? 2 : 0);
    }
    return new Selection<>(table, type, schema.quoted(), conditions, values, items);
  }

  /**
   * CQL cannot ask for a value in a range or null, so only a column that is never null takes
   * bounds. Beside static columns a clustering column can be null. The server also refuses some
   * pairs of conditions on clustering columns, so the user's must name none.
   */
  private static boolean takesBounds(
      CassandraTable table, TableSchema schema, TableSchema.Binding binding) {
    List<Column> clustering = schema.columns(Column.Role.CLUSTERING);
    Kind kind = CqlTypes.natural(binding.column().type()).kind();
    String restriction = table.restriction.toString().toLowerCase(Locale.ROOT);
    return clustering.indexOf(binding.column()) == 0
        && schema.columns(Column.Role.STATIC).isEmpty()
        && ORDERED_ALIKE.contains(kind)
        && ORDERED_ALIKE.contains(binding.field().type().kind())
        && clustering.stream()
            .noneMatch(column -> restriction.contains(column.name().toLowerCase(Locale.ROOT)));
  }

  /** The items that a reader fetches. The key names a bad row, and is never left out. */
  List<Item> needed(Pushdown pushdown) {
    List<Item> needed =
        items.stream().filter(item -> item.isKey() || pushdown.needs(fieldOf(item))).toList();
    return needed.isEmpty() ? items.subList(0, 1) : needed;
  }

  Field fieldOf(Item item) {
    return type.fields().get(item.field());
  }

  /** The statement for a reader. It adds the values of any further markers to {@code bound}. */
  String cql(Pushdown pushdown, List<byte[]> bound) {
    List<String> all = new ArrayList<>(conditions);
    for (Item item : items) {
      if (item.boundType() != null) {
        addBound(item, item.boundType(), true, pushdown, all, bound);
        addBound(item, item.boundType(), false, pushdown, all, bound);
      }
    }
    return cql(needed(pushdown), quotedName, all);
  }

  private static String cql(List<Item> items, String table, List<String> conditions) {
    String columns =
        items.stream().map(item -> ColumnLookup.quoted(item.column())).collect(joining(", "));
    String cql = "SELECT " + columns + " FROM " + table;
    return conditions.isEmpty()
        ? cql
        : cql + " WHERE " + String.join("\nAND ", conditions) + "\nALLOW FILTERING";
  }

  /** The server takes one bound on each side. It includes its value, as Tap filters again. */
  private void addBound(
      Item item,
      DataType cql,
      boolean lower,
      Pushdown pushdown,
      List<String> all,
      List<byte[]> bound) {
    Field field = fieldOf(item);
    RecordType<Object> fieldType = field.type().erased();
    for (Constraint constraint : pushdown.constraints()) {
      boolean limits =
          switch (constraint.sign()) {
            case LESS, AT_MOST -> !lower;
            case GREATER, AT_LEAST -> lower;
            case ONE_OF -> true;
          };
      if (limits && constraint.field().equals(field.name())) {
        Object value =
            Collections.min(
                constraint.values(), lower ? fieldType.order() : fieldType.order().reversed());
        try {
          bound.add((byte[]) Scalars.plain(Encoders.of(fieldType, cql).encode(value)));
          all.add(ColumnLookup.quoted(item.column()) + (lower ? " >= ?" : " <= ?"));
          return;
        } catch (TypeException notAValueOfTheColumn) {
          // Another constraint may do, and none is needed.
        }
      }
    }
  }
}
