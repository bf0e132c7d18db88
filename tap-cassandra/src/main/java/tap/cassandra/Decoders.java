package tap.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.spi.ColumnBinding;
import tap.spi.Scalars;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Makes the decoder for a CQL type and a field's type, or refuses the pair. */
final class Decoders {
  private Decoders() {}

  static Decoder of(DataType cql, RecordType<?> type) {
    Kind kind = type.kind();
    DataType element = CqlTypes.element(cql);
    if (kind == Kind.ANY) {
      return of(cql, CqlTypes.natural(cql));
    } else if (kind == Kind.UNION) {
      return branch(cql, type);
    } else if (element != null && kind.hasElements()) {
      return elements(cql, element, type);
    } else if (cql instanceof MapType map && kind == Kind.MAP) {
      return entries(map, type);
    } else if (cql instanceof MapType map && CqlTypes.isEntryList(type)) {
      return entryList(map, type);
    } else if (!CqlTypes.parts(cql).isEmpty() && kind == Kind.RECORD) {
      return fields(cql, type);
    } else if (kind.isScalar() && CqlTypes.natural(cql).kind().isScalar()) {
      return scalar(cql, type);
    }
    throw CqlTypes.mismatch(type, cql);
  }

  /** Decodes a cell that may be null, for a field that perhaps may not. */
  static @Nullable Object cell(Decoder decoder, @Nullable ByteBuffer bytes, RecordType<?> type) {
    Object value = bytes == null ? null : decoder.decode(bytes);
    if (value == null && !type.isNullable()) {
      throw new TypeException("it is null, which " + type + " cannot be. Allow null in the field");
    }
    return value;
  }

  /** A row does not say which branch it was written from, so the choice must be clear. */
  private static Decoder branch(DataType cql, RecordType<?> union) {
    Kind natural = CqlTypes.natural(cql).kind();
    List<RecordType<?>> fitting =
        union.branches().stream().filter(branch -> branch.kind() == natural).toList();
    if (fitting.size() != 1) {
      throw CqlTypes.mismatch(union, cql);
    }
    return of(cql, fitting.get(0));
  }

  private static Decoder elements(DataType cql, DataType element, RecordType<?> type) {
    Decoder each = of(element, type.element());
    return bytes -> {
      List<@Nullable Object> elements = new ArrayList<>();
      for (ByteBuffer part :
          cql instanceof VectorType vector ? parts(bytes, vector) : Cells.parts(bytes, true)) {
        elements.add(cell(each, part, type.element()));
      }
      Object collected = type.collect(elements);
      if (collected instanceof Set<?> set && set.size() < elements.size()) {
        throw new TypeException("an element occurs twice, which a set cannot hold. Use a list");
      }
      return collected;
    };
  }

  private static List<@Nullable ByteBuffer> parts(ByteBuffer bytes, VectorType cql) {
    TypeCodec<Object> element = CqlTypes.codec(cql.getElementType());
    List<@Nullable ByteBuffer> parts = new ArrayList<>();
    if (CqlTypes.codec(cql).decode(bytes.duplicate(), CqlTypes.ENCODING)
        instanceof CqlVector<?> vector) {
      vector.forEach(value -> parts.add(element.encode(value, CqlTypes.ENCODING)));
    }
    return parts;
  }

  private static Decoder entries(MapType cql, RecordType<?> type) {
    Decoder keys = of(cql.getKeyType(), type.mapKey());
    Decoder values = of(cql.getValueType(), type.mapValue());
    RecordType<?> keyType = type.mapKey().nonNull();
    return bytes -> {
      List<@Nullable ByteBuffer> parts = Cells.parts(bytes, true);
      Map<@Nullable Object, @Nullable Object> map = type.newMap();
      for (int i = 0; i < parts.size(); i += 2) {
        map.put(cell(keys, parts.get(i), keyType), cell(values, parts.get(i + 1), type.mapValue()));
      }
      if (map.size() * 2 < parts.size()) {
        throw new TypeException("two keys of the map are the same as " + keyType);
      }
      return map;
    };
  }

  private static Decoder entryList(MapType cql, RecordType<?> type) {
    Decoder entry = fields(DataTypes.tupleOf(cql.getKeyType(), cql.getValueType()), type.element());
    return bytes -> {
      List<@Nullable ByteBuffer> parts = Cells.parts(bytes, true);
      List<@Nullable Object> entries = new ArrayList<>();
      for (int i = 0; i < parts.size(); i += 2) {
        entries.add(entry.decode(Cells.tuple(parts.subList(i, i + 2))));
      }
      return type.collect(entries);
    };
  }

  /** A value that is older than a field of its type ends before that field. */
  private static Decoder fields(DataType cql, RecordType<?> type) {
    List<DataType> types = CqlTypes.parts(cql);
    int[] positions = CqlTypes.positions(type, cql);
    List<Decoder> decoders =
        type.fields().stream()
            .map(field -> of(types.get(positions[field.index()]), field.type()))
            .toList();
    return bytes -> {
      List<@Nullable ByteBuffer> parts = Cells.parts(bytes, false);
      @Nullable Object[] values = new Object[positions.length];
      for (int i = 0; i < values.length; i++) {
        ByteBuffer part = positions[i] < parts.size() ? parts.get(positions[i]) : null;
        values[i] = cell(decoders.get(i), part, type.fields().get(i).type());
      }
      return ColumnBinding.create(type, values);
    };
  }

  private static Decoder scalar(DataType cql, RecordType<?> type) {
    if (cql.equals(DataTypes.TEXT) && type.kind() == Kind.STRING) {
      return Decoders::text;
    }
    UnaryOperator<Object> fromDriver = fromDriver(cql, type);
    TypeCodec<Object> codec = CqlTypes.codec(cql);
    return bytes -> {
      Object value = codec.decode(bytes, CqlTypes.ENCODING);
      return value == null ? null : fromDriver.apply(value);
    };
  }

  /** The server has checked the UTF-8, so the driver's slower, checking decoder is not needed. */
  private static String text(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(bytes.position(), copy);
    return new String(copy, UTF_8);
  }

  /** Converts from the class that the driver's codec gives. */
  private static UnaryOperator<Object> fromDriver(DataType cql, RecordType<?> type) {
    Kind natural = CqlTypes.natural(cql).kind();
    Kind to = type.kind();
    if (cql.equals(DataTypes.DURATION)) {
      return switch (to) {
        case STRING -> value -> value.toString().isEmpty() ? "0s" : value.toString();
        case DURATION -> value -> duration((CqlDuration) value);
        case PERIOD -> value -> period((CqlDuration) value);
        default -> throw CqlTypes.mismatch(type, cql);
      };
    } else if (cql.equals(DataTypes.INET)) {
      if (to == Kind.STRING) {
        return value -> NetUtil.toAddressString((InetAddress) value);
      }
    } else if (Scalars.canCast(natural, to)) {
      return natural == to && to != Kind.BYTES
          ? value -> value
          : value -> Scalars.cast(Scalars.plain(value), type);
    }
    throw CqlTypes.mismatch(type, cql);
  }

  private static Duration duration(CqlDuration value) {
    if (value.getMonths() != 0 || value.getDays() != 0) {
      throw new TypeException(value + " has months or days, which Duration lacks. Use String");
    }
    return Duration.ofNanos(value.getNanoseconds());
  }

  private static Period period(CqlDuration value) {
    if (value.getNanoseconds() != 0) {
      throw new TypeException(value + " has part of a day, which Period lacks. Use String");
    }
    return Period.of(0, value.getMonths(), value.getDays()).normalized();
  }
}
