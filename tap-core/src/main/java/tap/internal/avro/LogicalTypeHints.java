package tap.internal.avro;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Gives a file's plain numbers the logical types of the reader's schema, as Avro's own reader does.
 */
final class LogicalTypeHints {
  private LogicalTypeHints() {}

  /** The written schema of a field, with the declared dates and times in place of plain numbers. */
  static Schema apply(Schema written, Schema declared) {
    if (written.isUnion()) {
      return Schema.createUnion(
          written.getTypes().stream().map(member -> apply(member, declared)).toList());
    }
    Schema same = member(declared, written.getType());
    if (same == null) {
      return written;
    }
    return switch (written.getType()) {
      case ARRAY -> Schema.createArray(apply(written.getElementType(), same.getElementType()));
      case MAP -> Schema.createMap(apply(written.getValueType(), same.getValueType()));
      case INT, LONG ->
          written.getLogicalType() == null && same.getLogicalType() != null ? same : written;
      default -> written;
    };
  }

  private static @Nullable Schema member(Schema declared, Schema.Type type) {
    List<Schema> members = declared.isUnion() ? declared.getTypes() : List.of(declared);
    return members.stream().filter(member -> member.getType() == type).findFirst().orElse(null);
  }
}
