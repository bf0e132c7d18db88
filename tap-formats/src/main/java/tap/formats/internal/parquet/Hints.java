package tap.formats.internal.parquet;

import java.util.ArrayList;
import java.util.List;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;

/**
 * What Tap notes in a file's key-value metadata about columns whose Parquet type says too little.
 * Other readers ignore it. A key is a prefix and a column's path.
 */
final class Hints {
  private Hints() {}

  /** The Avro schema of an enum, a fixed, or a scalar that is stored as text or as an int. */
  static final String SCALAR = "tap.scalar:";

  /** The Avro schema of a column of Avro-encoded values: recursive or empty records. */
  static final String ENCODED = "tap.encoded:";

  /** Marks a group of which one field is set. */
  static final String UNION = "tap.union:";

  /** The full name of a record that is a member of a union. */
  static final String NAME = "tap.name:";

  /** Marks a column of decimals whose chunks are each followed by their {@link ValueScales}. */
  static final String SCALES = "tap.scales:";

  /** Marks a file whose one column is the whole record. */
  static final String WRAPPED = "tap.wrapped";

  static String key(String prefix, List<String> path) {
    return prefix + String.join("\t", path);
  }

  static List<String> child(List<String> path, String name) {
    List<String> longer = new ArrayList<>(path);
    longer.add(name);
    return longer;
  }

  /** The {@link #SCALAR} hint for a kind. It is spelled out here so that Avro need not load. */
  static String scalar(Kind kind) {
    boolean small = kind == Kind.BYTE || kind == Kind.SHORT || kind == Kind.CHAR;
    return "{\"type\":\""
        + (small ? "int" : "string")
        + "\",\"tap.type\":\""
        + kind.label()
        + "\"}";
  }

  /** The kind of value that a {@link #SCALAR} hint stands for. */
  static Kind kind(String scalar) {
    if (scalar.startsWith("{\"type\":\"enum\"")) {
      return Kind.ENUM;
    }
    for (Kind kind : Kind.values()) {
      if (kind.isScalar() && scalar.equals(scalar(kind))) {
        return kind;
      }
    }
    return AvroScalars.kind(ParquetSchemas.parse(scalar));
  }
}
