package tap.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server's own names for types, such as {@code UTF8Type}, as a settings map gives them. */
final class MarshalTypes {
  private static final Map<String, String> SCALARS =
      Map.ofEntries(
          Map.entry("ascii", "AsciiType"),
          Map.entry("bigint", "LongType"),
          Map.entry("blob", "BytesType"),
          Map.entry("boolean", "BooleanType"),
          Map.entry("counter", "CounterColumnType"),
          Map.entry("date", "SimpleDateType"),
          Map.entry("decimal", "DecimalType"),
          Map.entry("double", "DoubleType"),
          Map.entry("duration", "DurationType"),
          Map.entry("float", "FloatType"),
          Map.entry("inet", "InetAddressType"),
          Map.entry("int", "Int32Type"),
          Map.entry("smallint", "ShortType"),
          Map.entry("text", "UTF8Type"),
          Map.entry("time", "TimeType"),
          Map.entry("timestamp", "TimestampType"),
          Map.entry("timeuuid", "TimeUUIDType"),
          Map.entry("tinyint", "ByteType"),
          Map.entry("uuid", "UUIDType"),
          Map.entry("varint", "IntegerType"));

  /** These say how a value is sorted or stored, not what it is. */
  private static final Pattern WRAPPER = Pattern.compile("(?:Reversed|Frozen)Type\\(");

  private MarshalTypes() {}

  /** Refuses a type that is not that of the column, or the composite of the columns. */
  static void check(String setting, String given, List<Column> columns) {
    List<DataType> types = columns.stream().map(Column::type).toList();
    String composite = generic("CompositeType", types);
    String actual = types.size() == 1 ? name(types.get(0)) : composite;
    String plain = normalize(given);
    if (!plain.equals(actual) && !plain.equals(composite)) {
      throw new IllegalArgumentException(
          "%s is %s, but the server has %s (%s). Correct the setting"
              .formatted(
                  setting,
                  given,
                  actual,
                  columns.stream()
                      .map(column -> column.name() + " " + CqlTypes.show(column.type()))
                      .collect(joining(", "))));
    }
  }

  private static String name(DataType cql) {
    if (cql instanceof ListType list) {
      return generic("ListType", List.of(list.getElementType()));
    } else if (cql instanceof SetType set) {
      return generic("SetType", List.of(set.getElementType()));
    } else if (cql instanceof MapType map) {
      return generic("MapType", List.of(map.getKeyType(), map.getValueType()));
    } else if (cql instanceof TupleType tuple) {
      return generic("TupleType", tuple.getComponentTypes());
    } else if (cql instanceof VectorType vector) {
      return "VectorType(" + name(vector.getElementType()) + "," + vector.getDimensions() + ")";
    } else if (cql instanceof UserDefinedType) {
      return "UserType";
    }
    String shown = CqlTypes.show(cql);
    return SCALARS.getOrDefault(shown, normalize(shown));
  }

  private static String generic(String name, List<DataType> parts) {
    return parts.stream().map(MarshalTypes::name).collect(joining(",", name + "(", ")"));
  }

  private static String normalize(String given) {
    StringBuilder text =
        new StringBuilder(
            given
                .replaceAll("org\\.apache\\.cassandra\\.db\\.marshal\\.|[\\s']", "")
                .replaceAll("\\bDateType", "TimestampType"));
    for (Matcher found = WRAPPER.matcher(text); found.find(); found = WRAPPER.matcher(text)) {
      int end = found.end();
      for (int depth = 1; end < text.length() && depth > 0; end++) {
        depth += text.charAt(end) == '(' ? 1 : text.charAt(end) == ')' ? -1 : 0;
      }
      text.replace(found.start(), end, text.substring(found.end(), Math.max(found.end(), end - 1)));
    }
    return text.toString();
  }
}
