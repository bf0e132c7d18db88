package tap.testing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * A row by its value, so that classes without {@code equals} or {@code toString} can be compared
 * and shown.
 *
 * @param text the row for people
 * @param skeleton the same with a mark for each floating-point number
 * @param numbers those numbers
 */
record RowImage(String text, String skeleton, List<Double> numbers) {
  static RowImage of(@Nullable Object row) {
    return of(row, RecordType.any());
  }

  /** Whether the rows are equal, apart from numbers that differ by at most {@code tolerance}. */
  boolean matches(RowImage other, double tolerance) {
    if (!skeleton.equals(other.skeleton)) {
      return false;
    }
    for (int i = 0; i < numbers.size(); i++) {
      double mine = numbers.get(i);
      double theirs = other.numbers.get(i);
      if (Double.compare(mine, theirs) != 0 && !(Math.abs(mine - theirs) <= tolerance)) {
        return false;
      }
    }
    return true;
  }

  private static RowImage of(@Nullable Object raw, RecordType<?> declared) {
    if (raw == null) {
      return plain("null");
    }
    Object value = declared.kind() == Kind.ANY ? Values.plain(raw) : raw;
    RecordType<?> type;
    try {
      type = declared.typeOf(value);
    } catch (TypeException e) {
      return plain(value.getClass().getSimpleName() + ":" + value);
    }
    return switch (type.kind()) {
      case FLOAT, DOUBLE ->
          new RowImage(value.toString(), "~", List.of(((Number) value).doubleValue()));
      case STRING, CHAR -> plain(quote(value.toString()));
      case BYTES -> plain("0x" + HexFormat.of().formatHex((byte[]) value));
      case ENUM -> plain(type.symbols().get(type.symbolIndex(value)));
      case LIST, ARRAY -> join("[", elements(value, type), "]");
      case SET -> join("{", sorted(elements(value, type)), "}");
      case MAP -> join("{", sorted(entries((Map<?, ?>) value, type)), "}");
      case RECORD -> fields(value, type);
      default -> plain(value.toString());
    };
  }

  private static List<RowImage> elements(Object value, RecordType<?> type) {
    List<RowImage> elements = new ArrayList<>();
    type.elements(value).forEach(element -> elements.add(of(element, type.element())));
    return elements;
  }

  private static List<RowImage> entries(Map<?, ?> map, RecordType<?> type) {
    List<RowImage> entries = new ArrayList<>();
    map.forEach(
        (key, value) ->
            entries.add(
                join(of(key, type.mapKey()).text + "=", List.of(of(value, type.mapValue())), "")));
    return entries;
  }

  /** A tuple's columns are known by position, so it equals a list of its values. */
  private static RowImage fields(Object record, RecordType<?> type) {
    boolean tuple = record instanceof Row;
    List<RowImage> fields = new ArrayList<>();
    for (Field field : type.fields()) {
      fields.add(
          join(tuple ? "" : field.name() + "=", List.of(of(field.get(record), field.type())), ""));
    }
    return join(tuple ? "[" : type + "[", fields, "]");
  }

  private static List<RowImage> sorted(List<RowImage> parts) {
    parts.sort(Comparator.comparing(RowImage::skeleton).thenComparing(RowImage::text));
    return parts;
  }

  private static RowImage join(String open, List<RowImage> parts, String close) {
    return new RowImage(
        open + String.join(", ", parts.stream().map(RowImage::text).toList()) + close,
        open + String.join(", ", parts.stream().map(RowImage::skeleton).toList()) + close,
        parts.stream().flatMap(part -> part.numbers.stream()).toList());
  }

  private static RowImage plain(String text) {
    return new RowImage(text, text, List.of());
  }

  private static String quote(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t")
        + '"';
  }
}
