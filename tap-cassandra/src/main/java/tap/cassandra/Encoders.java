package tap.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.spi.Scalars;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Makes the encoder for a field's type and a CQL type, or refuses the pair. */
final class Encoders {
  private Encoders() {}

  static Encoder of(RecordType<?> type, DataType cql) {
    Kind kind = type.kind();
    DataType element = CqlTypes.element(cql);
    if (kind == Kind.ANY || kind == Kind.UNION) {
      return dynamic(type, cql);
    } else if (element != null && kind.hasElements()) {
      return elements(type, cql, element);
    } else if (cql instanceof MapType map && (kind == Kind.MAP || CqlTypes.isEntryList(type))) {
      return entries(type, map);
    } else if (!CqlTypes.parts(cql).isEmpty() && kind == Kind.RECORD) {
      return fields(type, cql);
    } else if (kind.isScalar() && CqlTypes.natural(cql).kind().isScalar()) {
      return scalar(type, cql);
    }
    throw CqlTypes.mismatch(type, cql);
  }

  /** For a value that says only at run time what it is. */
  private static Encoder dynamic(RecordType<?> type, DataType cql) {
    Map<RecordType<?>, Encoder> known = new ConcurrentHashMap<>();
    return value -> {
      Object plain = Scalars.plain(value);
      return known.computeIfAbsent(type.typeOf(plain), actual -> of(actual, cql)).encode(plain);
    };
  }

  /** A set is sorted, so that equal sets have equal bytes. */
  private static Encoder elements(RecordType<?> type, DataType cql, DataType element) {
    Encoder each = of(type.element(), element);
    Comparator<Object> order = type.element().erased().order();
    return value -> {
      List<Object> elements = new ArrayList<>(type.elements(value));
      if (cql instanceof SetType) {
        elements.sort(order);
      }
      List<@Nullable ByteBuffer> parts = new ArrayList<>();
      elements.forEach(one -> parts.add(each.encode(present(one))));
      if (cql instanceof SetType && new HashSet<>(parts).size() < parts.size()) {
        throw new TypeException("an element occurs twice, which a set cannot hold");
      }
      return cql instanceof VectorType vector
          ? vector(parts, vector)
          : Cells.collection(parts.size(), parts);
    };
  }

  private static ByteBuffer vector(List<@Nullable ByteBuffer> parts, VectorType cql) {
    if (parts.size() != cql.getDimensions()) {
      throw new TypeException(parts.size() + " elements do not fit " + CqlTypes.show(cql));
    }
    TypeCodec<Object> element = CqlTypes.codec(cql.getElementType());
    List<Object> values = new ArrayList<>();
    parts.forEach(part -> values.add(element.decode(part, CqlTypes.ENCODING)));
    return requireNonNull(
        CqlTypes.codec(cql).encode(CqlVector.newInstance(values), CqlTypes.ENCODING));
  }

  private static Encoder entries(RecordType<?> type, MapType cql) {
    List<Field> entry = type.kind() == Kind.MAP ? List.of() : type.element().fields();
    RecordType<?> keyType = entry.isEmpty() ? type.mapKey() : entry.get(0).type();
    Encoder keys = of(keyType, cql.getKeyType());
    Encoder values =
        of(entry.isEmpty() ? type.mapValue() : entry.get(1).type(), cql.getValueType());
    Comparator<Object> order = keyType.erased().order();
    return value -> {
      List<Map.Entry<?, ?>> entries = new ArrayList<>();
      if (entry.isEmpty()) {
        entries.addAll(((Map<?, ?>) value).entrySet());
      } else {
        for (Object each : type.elements(value)) {
          Object key = entry.get(0).get(present(each));
          entries.add(Map.entry(present(key), present(entry.get(1).get(each))));
        }
      }
      entries.sort((a, b) -> order.compare(a.getKey(), b.getKey()));
      List<@Nullable ByteBuffer> parts = new ArrayList<>();
      Set<ByteBuffer> seen = new HashSet<>();
      for (Map.Entry<?, ?> each : entries) {
        ByteBuffer key = keys.encode(present(each.getKey()));
        if (!seen.add(key)) {
          throw new TypeException("two keys of the map are the same in CQL");
        }
        parts.add(key);
        parts.add(values.encode(present(each.getValue())));
      }
      return Cells.collection(entries.size(), parts);
    };
  }

  private static Encoder fields(RecordType<?> type, DataType cql) {
    List<DataType> types = CqlTypes.parts(cql);
    int[] positions = CqlTypes.positions(type, cql);
    List<Encoder> encoders =
        type.fields().stream()
            .map(field -> of(field.type(), types.get(positions[field.index()])))
            .toList();
    return value -> {
      List<@Nullable ByteBuffer> parts = Arrays.asList(new ByteBuffer[types.size()]);
      for (Field field : type.fields()) {
        Object part = field.get(value);
        if (part != null) {
          parts.set(positions[field.index()], encoders.get(field.index()).encode(part));
        }
      }
      return Cells.tuple(parts);
    };
  }

  private static Encoder scalar(RecordType<?> type, DataType cql) {
    UnaryOperator<Object> toDriver = toDriver(type, cql);
    TypeCodec<Object> codec = CqlTypes.codec(cql);
    return value -> {
      try {
        return requireNonNull(codec.encode(toDriver.apply(value), CqlTypes.ENCODING));
      } catch (IllegalArgumentException | ArithmeticException | TypeException e) {
        throw new TypeException(
            "%s does not fit the CQL type %s: %s"
                .formatted(
                    FormatException.quote(type.format(value)), CqlTypes.show(cql), e.getMessage()),
            e);
      }
    };
  }

  /** Converts to the class that the driver's codec takes. */
  private static UnaryOperator<Object> toDriver(RecordType<?> type, DataType cql) {
    RecordType<?> natural = CqlTypes.natural(cql);
    Kind from = type.kind();
    if (cql.equals(DataTypes.DURATION)) {
      return switch (from) {
        case STRING -> value -> CqlDuration.from((String) value);
        case DURATION -> value -> CqlDuration.newInstance(0, 0, ((Duration) value).toNanos());
        case PERIOD -> value -> duration((Period) value);
        default -> throw CqlTypes.mismatch(type, cql);
      };
    } else if (cql.equals(DataTypes.INET)) {
      if (from == Kind.STRING) {
        return value -> address((String) value);
      }
    } else if (natural.kind() == Kind.STRING && from != Kind.STRING && from != Kind.BYTES) {
      if (Scalars.canCast(Kind.STRING, from)) {
        return value -> type.format(value);
      }
    } else if (Scalars.canCast(from, natural.kind())) {
      return switch (natural.kind()) {
        case BYTES -> value -> ByteBuffer.wrap((byte[]) Scalars.cast(value, natural));
        case INSTANT -> value -> wholeMillis((Instant) Scalars.cast(value, natural));
        default -> value -> Scalars.cast(value, natural);
      };
    }
    throw CqlTypes.mismatch(type, cql);
  }

  @SuppressWarnings("JavaPeriodGetDays") // The years and months are taken too.
  private static CqlDuration duration(Period period) {
    return CqlDuration.newInstance(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0);
  }

  /** Never asks a name server. */
  private static InetAddress address(String text) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(text);
    if (address == null || text.contains("%")) {
      throw new TypeException("it is not an IP address");
    }
    return address;
  }

  private static Instant wholeMillis(Instant instant) {
    if (!instant.equals(instant.truncatedTo(ChronoUnit.MILLIS))) {
      throw new TypeException("it holds only milliseconds. Use truncatedTo(ChronoUnit.MILLIS)");
    }
    return instant;
  }

  private static Object present(@Nullable Object element) {
    if (element == null) {
      throw new TypeException("a CQL collection cannot hold null. Leave that element out");
    }
    return element;
  }
}
