package tap.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Writes any value as a key, in the order of {@link RecordType#order}. Generated code calls it. */
public final class ValueKeys {
  private ValueKeys() {}

  /** Appends a value of a type, or null. */
  public static void write(@Nullable Object value, RecordType<?> type, ByteSink out) {
    write(value, type, out, 0);
  }

  /** If the value that starts at a position is null, makes it sort after every other. */
  public static void raiseNull(ByteSink out, int start) {
    if (out.array()[start] == KeyTags.NULL) {
      out.array()[start] = (byte) 0xFF;
    }
  }

  private static void write(@Nullable Object value, RecordType<?> type, ByteSink out, int depth) {
    if (value == null) {
      out.writeByte(KeyTags.NULL);
    } else if (value instanceof String text) {
      TextKeys.write(text, out);
    } else if (value instanceof Long || value instanceof Integer) {
      NumberKeys.writeWhole(((Number) value).longValue(), out);
    } else if (type.kind() == Kind.ANY || type.kind() == Kind.UNION) {
      writeOpen(Values.plain(value), out, depth + 1);
    } else if (type.kind().isScalar()) {
      writeScalar(value, type, out);
    } else {
      writeParts(value, type, false, out, type.kind() == Kind.RECORD ? depth + 1 : depth);
    }
  }

  private static void writeOpen(Object value, ByteSink out, int depth) {
    RecordType<?> type = Values.typeOf(value);
    if (type.kind() == Kind.ENUM) {
      out.writeByte(KeyTags.ENUM);
      TextKeys.write(type.name(), out);
    }
    if (type.kind().isScalar()) {
      writeScalar(value, type, out);
    } else {
      writeParts(value, type, true, out, depth);
    }
  }

  @SuppressWarnings("EnumOrdinal") // Kinds sort in their declared order.
  private static void writeScalar(Object value, RecordType<?> type, ByteSink out) {
    Kind kind = type.kind() == Kind.ZONE_OFFSET ? Kind.ZONE_ID : type.kind();
    switch (kind) {
      case STRING -> TextKeys.write((String) value, out);
      case BOOLEAN -> out.writeByte((Boolean) value ? KeyTags.TRUE : KeyTags.FALSE);
      case BYTE, SHORT, INT, LONG -> NumberKeys.writeWhole(((Number) value).longValue(), out);
      case FLOAT, DOUBLE -> NumberKeys.writeDouble(((Number) value).doubleValue(), out);
      case BIG_INTEGER -> NumberKeys.writeBigInteger((BigInteger) value, out);
      case DECIMAL -> NumberKeys.writeDecimal((BigDecimal) value, out);
      case ENUM -> NumberKeys.writeWhole(type.symbolIndex(value), out);
      default -> {
        out.writeByte(KeyTags.SCALAR);
        out.writeByte(kind.ordinal());
        if (value instanceof Character character) {
          out.writeLowBytes(character, 2);
        } else if (value instanceof byte[] bytes) {
          TextKeys.writeBytes(bytes, out);
        } else if (value instanceof UUID uuid) {
          out.writeLowBytes(uuid.getMostSignificantBits(), 8);
          out.writeLowBytes(uuid.getLeastSignificantBits(), 8);
        } else {
          Times.write(kind, value, out, true);
        }
      }
    }
  }

  /** Under an open type a record is written with its name, and all inside it is open too. */
  private static void writeParts(
      Object value, RecordType<?> type, boolean open, ByteSink out, int depth) {
    Checks.depth(type, depth);
    switch (type.kind()) {
      case RECORD -> {
        type.check(value);
        out.writeByte(type.isTuple() ? KeyTags.TUPLE : KeyTags.RECORD);
        if (open && !type.isTuple()) {
          TextKeys.write(type.name(), out);
        }
        for (Field field : type.storedFields()) {
          write(field.get(value), open ? RecordType.any() : field.type(), out, depth);
        }
      }
      case MAP -> {
        out.writeByte(KeyTags.MAP);
        List<byte[]> entries = new ArrayList<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          int start = out.size();
          write(entry.getKey(), type.mapKey(), out, depth);
          write(entry.getValue(), type.mapValue(), out, depth);
          entries.add(takeFrom(start, out));
        }
        writeSorted(entries, out);
      }
      default -> {
        boolean set = type.kind() == Kind.SET;
        out.writeByte(set ? KeyTags.SET : KeyTags.LIST);
        List<byte[]> unsorted = new ArrayList<>();
        for (Object element : type.elements(value)) {
          int start = out.size();
          write(element, open ? RecordType.any() : type.element(), out, depth);
          if (set) {
            unsorted.add(takeFrom(start, out));
          }
        }
        writeSorted(unsorted, out);
      }
    }
    out.writeByte(KeyTags.END);
  }

  private static byte[] takeFrom(int start, ByteSink out) {
    byte[] bytes = Arrays.copyOfRange(out.array(), start, out.size());
    out.truncate(start);
    return bytes;
  }

  private static void writeSorted(List<byte[]> parts, ByteSink out) {
    parts.sort(Arrays::compareUnsigned);
    for (byte[] part : parts) {
      out.write(part, 0, part.length);
    }
  }
}
