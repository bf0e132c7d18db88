package tap.cassandra;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** How CQL types correspond to record types. */
final class CqlTypes {
  /** Values have had one encoding since version 3 of the protocol. */
  static final ProtocolVersion ENCODING = ProtocolVersion.V4;

  private static final Map<DataType, Kind> SCALARS =
      Map.ofEntries(
          Map.entry(DataTypes.ASCII, Kind.STRING),
          Map.entry(DataTypes.TEXT, Kind.STRING),
          Map.entry(DataTypes.INET, Kind.STRING),
          Map.entry(DataTypes.DURATION, Kind.STRING),
          Map.entry(DataTypes.BOOLEAN, Kind.BOOLEAN),
          Map.entry(DataTypes.TINYINT, Kind.BYTE),
          Map.entry(DataTypes.SMALLINT, Kind.SHORT),
          Map.entry(DataTypes.INT, Kind.INT),
          Map.entry(DataTypes.BIGINT, Kind.LONG),
          Map.entry(DataTypes.COUNTER, Kind.LONG),
          Map.entry(DataTypes.VARINT, Kind.BIG_INTEGER),
          Map.entry(DataTypes.FLOAT, Kind.FLOAT),
          Map.entry(DataTypes.DOUBLE, Kind.DOUBLE),
          Map.entry(DataTypes.DECIMAL, Kind.DECIMAL),
          Map.entry(DataTypes.UUID, Kind.UUID),
          Map.entry(DataTypes.TIMEUUID, Kind.UUID),
          Map.entry(DataTypes.TIMESTAMP, Kind.INSTANT),
          Map.entry(DataTypes.DATE, Kind.LOCAL_DATE),
          Map.entry(DataTypes.TIME, Kind.LOCAL_TIME));

  private CqlTypes() {}

  /** The type that a column is read as when the user names none. Custom types are their bytes. */
  static RecordType<?> natural(DataType cql) {
    DataType element = element(cql);
    if (element != null) {
      return cql instanceof SetType
          ? RecordType.setOf(natural(element))
          : RecordType.listOf(natural(element));
    } else if (cql instanceof MapType map) {
      return RecordType.mapOf(natural(map.getKeyType()), natural(map.getValueType()));
    } else if (!parts(cql).isEmpty()) {
      return RecordType.tuple(partNames(cql), parts(cql).stream().map(CqlTypes::natural).toList());
    }
    return RecordType.ofScalar(SCALARS.getOrDefault(cql, Kind.BYTES));
  }

  static RecordType<Row> rowOf(List<Column> columns) {
    return RecordType.tuple(
        Column.names(columns), columns.stream().map(column -> natural(column.type())).toList());
  }

  /** The type of the elements of a list, set or vector; null for other types. */
  static @Nullable DataType element(DataType cql) {
    if (cql instanceof ListType list) {
      return list.getElementType();
    } else if (cql instanceof SetType set) {
      return set.getElementType();
    }
    return cql instanceof VectorType vector ? vector.getElementType() : null;
  }

  /** Whether a type is a list of keys and values, as Avro holds a map whose keys are not text. */
  static boolean isEntryList(RecordType<?> type) {
    return type.kind().hasElements() && type.element().fields().size() == 2;
  }

  /** The types in a tuple or user-defined type; none for other types. */
  static List<DataType> parts(DataType cql) {
    if (cql instanceof TupleType tuple) {
      return tuple.getComponentTypes();
    }
    return cql instanceof UserDefinedType user ? user.getFieldTypes() : List.of();
  }

  private static List<String> partNames(DataType cql) {
    return cql instanceof UserDefinedType user
        ? user.getFieldNames().stream().map(CqlIdentifier::asInternal).toList()
        : IntStream.rangeClosed(1, parts(cql).size()).mapToObj(i -> "_" + i).toList();
  }

  /**
   * For each field of a record, its position among the {@link #parts}: by name in a user-defined
   * type, and in order in a tuple or for a row that has no names.
   */
  static int[] positions(RecordType<?> record, DataType cql) {
    List<String> names = partNames(cql);
    List<Field> fields = record.fields();
    if (cql instanceof TupleType
        || record.nonNull().equals(RecordType.any().typeOf(Row.of(new Object[fields.size()])))) {
      if (fields.size() != names.size()) {
        throw new TypeException(
            "%s has %d fields, but %s has %d"
                .formatted(record, fields.size(), show(cql), names.size()));
      }
      return IntStream.range(0, names.size()).toArray();
    }
    int[] positions = new int[fields.size()];
    Set<Integer> taken = new HashSet<>();
    for (Field field : fields) {
      int position = ColumnLookup.find(field.name(), names);
      if (position < 0 || !taken.add(position)) {
        throw new TypeException(
            "%s has no field for %s of %s. Its fields: %s"
                .formatted(show(cql), field.name(), record, String.join(", ", names)));
      }
      positions[field.index()] = position;
    }
    return positions;
  }

  static TypeCodec<Object> codec(DataType cql) {
    return CodecRegistry.DEFAULT.codecFor(cql);
  }

  static String show(DataType cql) {
    return cql instanceof VectorType vector
        ? "vector<" + show(vector.getElementType()) + ", " + vector.getDimensions() + ">"
        : cql.asCql(false, true);
  }

  /** A column's value for a message, such as {@code name = 'ann'}. */
  static String show(String column, DataType cql, @Nullable ByteBuffer bytes) {
    TypeCodec<Object> codec = codec(cql);
    String quoted = FormatException.quote(codec.format(codec.decode(bytes, ENCODING)));
    return column + " = " + quoted.substring(1, quoted.length() - 1);
  }

  static TypeException mismatch(RecordType<?> type, DataType cql) {
    return new TypeException(
        "%s does not fit the CQL type %s. Use %s"
            .formatted(type, show(cql), parts(cql).isEmpty() ? natural(cql) : "a record"));
  }
}
