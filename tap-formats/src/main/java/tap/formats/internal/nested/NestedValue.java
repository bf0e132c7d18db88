package tap.formats.internal.nested;

import java.util.List;

/** A value as JSON or EDN has it, before it is given a type. */
public sealed interface NestedValue {
  NestedValue NULL = new Scalar(Form.NULL, "null");

  /** What the syntax says a scalar is. */
  enum Form {
    NULL,
    BOOLEAN,
    NUMBER,
    /** A number that is marked as exact: {@code 1.50M}. */
    DECIMAL,
    TEXT,
    INSTANT,
    UUID
  }

  /** Numbers stay text until their type is known, so that none is rounded on the way. */
  record Scalar(Form form, String text) implements NestedValue {}

  /** An array, list, vector or set. */
  record Items(List<NestedValue> items, boolean isSet) implements NestedValue {}

  /** An object or map, in the file's order. */
  record Entries(List<NestedValue> keys, List<NestedValue> values) implements NestedValue {}
}
