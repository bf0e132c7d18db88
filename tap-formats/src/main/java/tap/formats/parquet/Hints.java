package tap.formats.parquet;

import java.util.ArrayList;
import java.util.List;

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
}
