package tap.jdbc;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.spi.Scalars;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Converts values that are not null between fields and columns, exactly or not at all. Making a
 * conversion throws {@link TypeException} if no value could pass it, and applying it if that one
 * cannot.
 *
 * @param zone that of timestamps without a zone, if the user named it
 */
record Conversions(@Nullable ZoneId zone) {
  private static final Set<Kind> MOMENTS =
      Set.of(Kind.INSTANT, Kind.OFFSET_DATE_TIME, Kind.ZONED_DATE_TIME);
  private static final int DATE_LENGTH = "2026-01-02".length();
  private static final RecordType<?> LOCAL = RecordType.ofScalar(Kind.LOCAL_DATE_TIME);

  /** From a field's values to those that the column stores unchanged. */
  UnaryOperator<Object> toColumn(RecordType<?> field, SqlColumn column) {
    if (field.kind() == Kind.ANY || field.kind() == Kind.UNION) {
      return value -> toColumn(field.typeOf(value), column).apply(value);
    }
    if (column.isArray() && field.kind().hasElements()) {
      return eachElement(field, column.type(), toColumn(field.element(), column.element()));
    }
    if (column.kind() == Kind.STRING && !column.isText() && field.kind().isNumber()) {
      throw new TypeException("the database might round it. Give the value as a String");
    }
    UnaryOperator<Object> conversion = between(field, column.type());
    return value -> {
      if (value instanceof Duration duration && !column.isText()) {
        requireDigits(value, duration.toNanosPart(), column.scale());
      }
      return fitted(conversion.apply(value), column);
    };
  }

  UnaryOperator<Object> between(RecordType<?> from, RecordType<?> to) {
    Kind source = from.kind();
    Kind target = to.kind();
    if (target == Kind.ANY || (source == target && source.isScalar())) {
      return value -> value;
    } else if (source == Kind.ANY) {
      return byClass(to);
    } else if (source.hasElements() && target.hasElements()) {
      return eachElement(from, to, between(from.element(), to.element()));
    } else if (!source.isScalar() || !target.isScalar()) {
      throw mismatch(from, to);
    } else if (source == Kind.STRING && target != Kind.BYTES) {
      return value -> parse((String) value, to);
    } else if (target == Kind.STRING && source != Kind.BYTES) {
      return value ->
          value instanceof BigDecimal exact ? exact.toPlainString() : from.format(value);
    } else if (source == Kind.BOOLEAN && target.isNumber()) {
      return value -> Scalars.cast((Boolean) value ? 1 : 0, to);
    } else if (source.isNumber() && target == Kind.BOOLEAN) {
      return Conversions::truth;
    } else if (MOMENTS.contains(source) && MOMENTS.contains(target)) {
      return value -> Scalars.cast(Instant.from((TemporalAccessor) value), to);
    } else if (source == Kind.LOCAL_DATE_TIME && MOMENTS.contains(target)) {
      ZoneId known = requireZone();
      return value -> Scalars.cast(moment((LocalDateTime) value, known), to);
    } else if (MOMENTS.contains(source) && target == Kind.LOCAL_DATE_TIME) {
      ZoneId known = requireZone();
      return value -> local(Instant.from((TemporalAccessor) value), known);
    } else if (Scalars.canCast(source, target)) {
      return value -> Scalars.cast(value, to);
    }
    throw mismatch(from, to);
  }

  /** For SQLite, where each value of a column has a type of its own. Used by one thread. */
  private UnaryOperator<Object> byClass(RecordType<?> to) {
    if (!to.kind().isScalar()) {
      throw new TypeException("a column holds one value, which " + to + " is not");
    }
    Map<Class<?>, UnaryOperator<Object>> known = new HashMap<>();
    return value ->
        known
            .computeIfAbsent(value.getClass(), type -> between(RecordType.of(type), to))
            .apply(value);
  }

  private static UnaryOperator<Object> eachElement(
      RecordType<?> from, RecordType<?> to, UnaryOperator<Object> conversion) {
    return value -> {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element : from.elements(value)) {
        elements.add(element == null ? nullOf(to.element()) : conversion.apply(element));
      }
      Object collected = to.collect(elements);
      if (collected instanceof Set<?> set && set.size() < elements.size()) {
        throw new TypeException("an element occurs twice, which a set cannot hold. Use a list");
      }
      return collected;
    };
  }

  /** Returns null, if the type has it. */
  static @Nullable Object nullOf(RecordType<?> type) {
    if (!type.isNullable()) {
      throw new TypeException("it is null, which " + type + " cannot be. Allow null in the field");
    }
    return null;
  }

  /** SQL puts a space between date and time, where ISO 8601 has a T. */
  private Object parse(String text, RecordType<?> to) {
    boolean moment = MOMENTS.contains(to.kind());
    if (!(moment || to.kind() == Kind.LOCAL_DATE_TIME) || text.length() <= DATE_LENGTH) {
      return to.parse(text);
    }
    String iso = text.replace(' ', 'T');
    if (moment && iso.substring(DATE_LENGTH).matches("T[\\d:.]+")) {
      return between(LOCAL, to).apply(LOCAL.parse(iso));
    }
    return to.kind() == Kind.INSTANT
        ? ((OffsetDateTime) RecordType.ofScalar(Kind.OFFSET_DATE_TIME).parse(iso)).toInstant()
        : to.parse(iso);
  }

  private static Object truth(Object number) {
    double value = ((Number) number).doubleValue();
    if (value != 0 && value != 1) {
      throw new TypeException(number + " is neither 0 nor 1, so it is no boolean");
    }
    return value == 1;
  }

  private ZoneId requireZone() {
    if (zone == null) {
      throw new TypeException(
          "one is a moment and the other a time without a zone. Use a LocalDateTime for a timestamp"
              + " without a zone and an Instant for one with, or name the zone with Jdbc.zone");
    }
    return zone;
  }

  private static Instant moment(LocalDateTime local, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      String often = offsets.isEmpty() ? " does not occur in " : " occurs twice in ";
      throw new TypeException(local + often + zone + ", as the clocks change");
    }
    return local.toInstant(offsets.get(0));
  }

  /** A time that occurs twice is refused, since it would not read back. */
  private static LocalDateTime local(Instant instant, ZoneId zone) {
    LocalDateTime local = LocalDateTime.ofInstant(instant, zone);
    return LocalDateTime.ofInstant(moment(local, zone), zone);
  }

  /** Databases round numbers and times, and cut trailing spaces, without a word. */
  private static Object fitted(Object value, SqlColumn column) {
    int limit = column.precision();
    if (value instanceof BigDecimal number && limit > 0) {
      try {
        return new BigDecimal(Scalars.unscaled(number, limit, column.scale()), column.scale());
      } catch (ArithmeticException e) {
        throw new TypeException(
            "%s does not fit %d digits with %d after the point. Round it, or widen the column"
                .formatted(number, limit, column.scale()),
            e);
      }
    } else if (value instanceof String text && column.isText() && limit > 0) {
      if (text.length() > limit && text.codePointCount(0, text.length()) > limit) {
        throw new TypeException(
            FormatException.quote(text) + " is longer than " + limit + " characters");
      }
    } else if (value instanceof TemporalAccessor time
        && time.isSupported(ChronoField.NANO_OF_SECOND)) {
      requireDigits(value, time.get(ChronoField.NANO_OF_SECOND), column.scale());
    }
    return value;
  }

  private static void requireDigits(Object time, int nanos, int digits) {
    if (nanos != 0 && digits < 9 && nanos % (int) Math.pow(10, 9 - digits) != 0) {
      throw new TypeException(
          "%s has more than %d digits after the second. Cut it with truncatedTo"
              .formatted(time, digits));
    }
  }

  private static TypeException mismatch(RecordType<?> from, RecordType<?> to) {
    return new TypeException(from + " cannot be converted to " + to);
  }
}
