package tap.formats;

import java.util.List;

/** A value as JSON or EDN has it, before it is given a type. */
sealed interface Node {
  Node NULL = new Scalar(Form.NULL, "null");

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
  record Scalar(Form form, String text) implements Node {}

  /** An array, list, vector or set. */
  record Items(List<Node> items, boolean isSet) implements Node {}

  /** An object or map, in the file's order. */
  record Entries(List<Node> keys, List<Node> values) implements Node {}
}
