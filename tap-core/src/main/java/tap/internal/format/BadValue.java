package tap.internal.format;

import tap.format.FormatException;
import tap.type.RecordType;

/**
 * A value that does not fit its field. It gathers the field's path on its way out, and the reader
 * or writer that catches it adds the place.
 */
public final class BadValue extends Exception {
  private static final long serialVersionUID = 1;

  private final String problem;
  private String field = "";

  public BadValue(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  /** {@code problem} follows the value: "is not a number". */
  public BadValue(String value, String problem) {
    this(FormatException.quote(value) + " " + problem);
  }

  /** Refuses a null for a type that cannot hold one. */
  public static void checkNullable(RecordType<?> type) throws BadValue {
    if (!type.isNullable()) {
      throw new BadValue("null is given, but this " + type.kind().label() + " cannot be null");
    }
  }

  public static BadValue nullKey() {
    return new BadValue("a map's key cannot be null");
  }

  /** Notes that the value was found in this field, or at this {@code [index]}. */
  public BadValue within(String name) {
    field = field.isEmpty() || field.startsWith("[") ? name + field : name + "." + field;
    return this;
  }

  public String reason() {
    return field.isEmpty() ? problem : "field " + field + ": " + problem;
  }
}
