package tap.formats.internal.parquet;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tap.type.TypeException;

/**
 * Stands in for a value that does not fit its declared type. The row's other columns are still
 * read, so that the row can be set aside and the next one starts in the right place.
 *
 * @param field the dotted name of the field at fault; empty for the value itself
 * @param text the value as the file has it
 */
record Misfit(String field, String problem, String text) {

  static Misfit ofNull() {
    return new Misfit(
        "",
        "the value is null, but its declared type cannot be."
            + " Declare a class such as Long in place of long",
        "null");
  }

  /** What a constructor or a collection threw for the values that it was given. */
  static Misfit of(RuntimeException failure, String text) {
    return new Misfit(
        "", failure instanceof TypeException ? "" + failure.getMessage() : "" + failure, text);
  }

  /** The same problem, in the field of this name of a record with this text. */
  Misfit in(String name, String recordText) {
    return new Misfit(field.isEmpty() ? name : name + "." + field, problem, recordText);
  }

  String describe() {
    return field.isEmpty() ? problem : "field " + field + ": " + problem;
  }

  static String show(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
  }

  @Override
  public String toString() {
    return text;
  }
}
