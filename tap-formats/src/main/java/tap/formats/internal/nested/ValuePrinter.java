package tap.formats.internal.nested;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.format.BadValue;
import tap.internal.format.NumberParser;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Walks a value by its type and spells it on one line. Subclasses give a syntax's signs. */
public abstract class ValuePrinter {
  protected final StringBuilder out = new StringBuilder();
  protected final Nesting nesting;

  protected ValuePrinter(Nesting nesting) {
    this.nesting = nesting;
  }

  /** The text of a value. */
  public final String text(RecordType<?> type, @Nullable Object value) throws BadValue {
    out.setLength(0);
    write(type, value, 1);
    return out.toString();
  }

  protected abstract void writeNull();

  protected abstract void writeScalar(RecordType<?> type, Object value) throws BadValue;

  /** Writes a field's name and what stands between it and its value. */
  protected abstract void writeName(String name);

  protected abstract void writeMap(RecordType<?> type, Map<?, ?> map, int depth) throws BadValue;

  protected abstract String opening(Kind collection);

  protected abstract char closing(Kind collection);

  protected abstract String itemSeparator();

  protected abstract String entrySeparator();

  protected final void write(RecordType<?> type, @Nullable Object value, int depth)
      throws BadValue {
    if (value == null) {
      BadValue.checkNullable(type);
      writeNull();
      return;
    }
    try {
      RecordType<?> own = type.typeOf(value);
      if (type.kind() == Kind.UNION && Unions.needsWrapping(type, own, value)) {
        nesting.check(depth);
        out.append('{');
        writeName(Unions.label(type, own));
        write(own, value, depth + 1);
        out.append('}');
      } else if (own.kind().isScalar()) {
        writeScalar(own, plain(type, own, value));
      } else {
        nesting.check(depth);
        writeParts(own, value, depth);
      }
    } catch (TypeException e) {
      throw new BadValue(String.valueOf(e.getMessage()));
    }
  }

  private void writeParts(RecordType<?> type, Object value, int depth) throws BadValue {
    type.check(value);
    if (type.kind() == Kind.MAP) {
      writeMap(type, (Map<?, ?>) value, depth);
    } else if (type.kind() == Kind.RECORD) {
      writeRecord(type, value, depth);
    } else {
      out.append(opening(type.kind()));
      int index = 0;
      for (Object item : type.elements(value)) {
        out.append(index == 0 ? "" : itemSeparator());
        try {
          write(type.element(), item, depth + 1);
        } catch (BadValue bad) {
          throw bad.within("[" + index + "]");
        }
        index++;
      }
      out.append(closing(type.kind()));
    }
  }

  private void writeRecord(RecordType<?> type, Object record, int depth) throws BadValue {
    out.append('{');
    for (Field field : type.fields()) {
      out.append(field.index() == 0 ? "" : entrySeparator());
      writeName(field.storedName());
      try {
        write(field.type(), field.get(record), depth + 1);
      } catch (BadValue bad) {
        throw bad.within(field.name());
      }
    }
    out.append('}');
  }

  /** A scalar in its type's own class: under any(), it may come as Avro's Utf8 or ByteBuffer. */
  public static Object plain(RecordType<?> declared, RecordType<?> own, Object value) {
    if (own.javaClass().isInstance(value)) {
      return value;
    }
    Object plain = declared.kind() == Kind.ANY ? declared.erased().copy(value) : value;
    own.check(plain);
    return plain;
  }

  /** A scalar's standard text. Times always have seconds, without which other tools see text. */
  public static String scalarText(RecordType<?> type, Object value) throws BadValue {
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
    // 0.0000001 is not written as 1E-7, which other tools would take for a double.
    String text =
        value instanceof BigDecimal decimal && decimal.scale() > 0 && decimal.scale() < 100
            ? decimal.toPlainString()
            : type.format(value);
    if (text.length() > NumberParser.MOST_DIGITS
        && (value instanceof BigDecimal || value instanceof BigInteger)) {
      throw new BadValue(
          text, "is longer than the limit of " + NumberParser.MOST_DIGITS + " digits");
    }
    return text;
  }

  protected static boolean isNotFinite(Object value) {
    return (value instanceof Double || value instanceof Float)
        && !Double.isFinite(((Number) value).doubleValue());
  }

  /** Writes a string with the escapes that JSON and EDN share. */
  protected final void writeString(String text) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> out.append('\\').append(c);
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        default -> {
          if (Character.isISOControl(c) || isLoneSurrogate(text, i)) {
            out.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            out.append(c);
          }
        }
      }
    }
    out.append('"');
  }

  private static boolean isLoneSurrogate(String text, int i) {
    return Character.isHighSurrogate(text.charAt(i))
        ? Character.isBmpCodePoint(text.codePointAt(i))
        : Character.isLowSurrogate(text.charAt(i))
            && Character.isBmpCodePoint(text.codePointBefore(i + 1));
  }
}
