package tap.formats.internal.nested;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * How text formats tell a union's branches apart. A value stands bare if no other branch looks like
 * it; otherwise, and always for records and maps, it is wrapped: {@code {"Circle": {"radius": 1}}}.
 */
final class Unions {
  /** What a value looks like in JSON. */
  enum Look {
    BOOLEAN,
    NUMBER,
    TEXT,
    ITEMS,
    ENTRIES
  }

  private Unions() {}

  static Look look(RecordType<?> type) {
    Kind kind = type.kind();
    if (kind.isScalar()) {
      return kind == Kind.BOOLEAN ? Look.BOOLEAN : kind.isNumber() ? Look.NUMBER : Look.TEXT;
    }
    return kind.hasElements() ? Look.ITEMS : Look.ENTRIES;
  }

  static Look look(NestedValue node) {
    if (node instanceof NestedValue.Scalar scalar) {
      return switch (scalar.form()) {
        case BOOLEAN -> Look.BOOLEAN;
        case NUMBER, DECIMAL -> Look.NUMBER;
        default -> Look.TEXT;
      };
    }
    return node instanceof NestedValue.Items ? Look.ITEMS : Look.ENTRIES;
  }

  /** The branch that an object's only key names, if it does. */
  static @Nullable RecordType<?> wrappedBranch(RecordType<?> union, NestedValue.Entries object) {
    for (RecordType<?> branch : union.branches()) {
      if (object
          .keys()
          .equals(List.of(new NestedValue.Scalar(NestedValue.Form.TEXT, label(union, branch))))) {
        return branch;
      }
    }
    return null;
  }

  static boolean needsWrapping(RecordType<?> union, RecordType<?> branch, Object value) {
    Look look = look(branch);
    return look == Look.ENTRIES
        || ValuePrinter.isNotFinite(value)
        || union.branches().stream().filter(other -> look(other) == look).count() > 1;
  }

  /** A record's or enum's simple name where that is unique; the kind for other branches. */
  static String label(RecordType<?> union, RecordType<?> branch) {
    String simple = simpleName(branch);
    boolean unique =
        union.branches().stream().filter(other -> simpleName(other).equals(simple)).count() == 1;
    return unique ? simple : branch.name();
  }

  private static String simpleName(RecordType<?> type) {
    return type.kind() == Kind.RECORD || type.kind() == Kind.ENUM
        ? type.name().replaceFirst(".*[.$]", "")
        : type.kind().label();
  }
}
