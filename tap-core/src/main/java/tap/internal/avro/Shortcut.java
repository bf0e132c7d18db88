package tap.internal.avro;

import java.util.List;
import org.apache.avro.Schema;
import tap.type.RecordType;

/**
 * The usual fields, which a record's loop handles in a switch. A call through an interface with
 * many implementations costs more than encoding them does.
 */
enum Shortcut {
  NONE,
  INT,
  LONG,
  DOUBLE,
  STRING,
  /** A union of null and string, in that order. */
  OPTIONAL_STRING;

  /** The shortcut for a field whose values need no conversion, if it has one. */
  static Shortcut of(Schema schema, RecordType<?> type) {
    if (schema.isUnion()) {
      List<Schema> members = schema.getTypes();
      boolean optional =
          members.size() == 2 && members.get(0).getType() == Schema.Type.NULL && type.isNullable();
      return optional && of(members.get(1), type) == STRING ? OPTIONAL_STRING : NONE;
    }
    return switch (schema.getType()) {
      case INT, LONG, DOUBLE, STRING ->
          schema.getType().name().equals(type.kind().name()) ? valueOf(type.kind().name()) : NONE;
      default -> NONE;
    };
  }
}
