package tap.internal.type.avro;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Mismatch;
import tap.internal.type.Values;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Converts between what an Avro record holds in a field and the usual Java form of that value.
 * Nested records are left as they are: their own fields convert when they are asked for.
 */
interface AvroForm {
  /** Takes Avro's form or the Java one, since users put either into a record. */
  Object toJava(Object datum);

  Object toAvro(Object value);

  /** The form of a schema; a generated class holds the {@code converted} scalars in Java's form. */
  static AvroForm of(
      Schema schema, RecordType<?> type, AvroTypes types, Predicate<Schema> converted) {
    return switch (schema.getType()) {
      case UNION -> type.kind() == Kind.ANY ? new Same() : Union.of(schema, type, types, converted);
      case ARRAY -> new Elements(of(schema.getElementType(), type.element(), types, converted));
      case MAP -> new Entries(of(schema.getValueType(), type.mapValue(), types, converted));
      case ENUM -> new Symbol(type);
      default -> {
        if (!type.kind().isScalar()) {
          yield new Same();
        }
        Class<?> fixed = schema.getType() == Schema.Type.FIXED ? types.generated(schema) : null;
        yield new Scalar(
            AvroScalars.of(schema, type), type.javaClass(), converted.test(schema), fixed);
      }
    };
  }

  /** A record, or a value under {@code any()}. */
  record Same() implements AvroForm {
    @Override
    public Object toJava(Object datum) {
      return datum;
    }

    @Override
    public Object toAvro(Object value) {
      return value;
    }
  }

  /** An enum, which a user may have given as a string. */
  record Symbol(RecordType<?> type) implements AvroForm {
    @Override
    public Object toJava(Object datum) {
      return type.symbolValue(type.symbolIndex(datum));
    }

    @Override
    public Object toAvro(Object value) {
      return toJava(value);
    }
  }

  /** A primitive or fixed, with or without a logical type. */
  record Scalar(
      AvroScalars scalars, Class<?> javaClass, boolean converted, @Nullable Class<?> fixed)
      implements AvroForm {
    @Override
    public Object toJava(Object datum) {
      return datum.getClass() == javaClass ? datum : scalars.toJava(Values.plain(datum));
    }

    @Override
    public Object toAvro(Object value) {
      if (converted) {
        return value;
      }
      Object raw = scalars.toAvro(value);
      if (raw instanceof byte[] bytes) {
        return scalars.schema().getType() == Schema.Type.FIXED
            ? FixedModel.wrap(scalars.schema(), fixed, bytes)
            : ByteBuffer.wrap(bytes);
      }
      return raw;
    }
  }

  /** An array. */
  record Elements(AvroForm element) implements AvroForm {
    @Override
    public Object toJava(Object datum) {
      return convert(datum, element::toJava);
    }

    @Override
    public Object toAvro(Object value) {
      return convert(value, element::toAvro);
    }

    private static Object convert(Object list, UnaryOperator<Object> conversion) {
      if (!(list instanceof Collection<?> elements)) {
        throw Mismatch.of(List.class, list);
      }
      List<@Nullable Object> converted = new ArrayList<>(elements.size());
      for (Object each : elements) {
        converted.add(each == null ? null : conversion.apply(each));
      }
      return converted;
    }
  }

  /** A map, whose keys become strings. */
  record Entries(AvroForm value) implements AvroForm {
    @Override
    public Object toJava(Object datum) {
      return convert(datum, value::toJava);
    }

    @Override
    public Object toAvro(Object map) {
      return convert(map, value::toAvro);
    }

    private static Object convert(Object map, UnaryOperator<Object> conversion) {
      if (!(map instanceof Map<?, ?> entries)) {
        throw Mismatch.of(Map.class, map);
      }
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach(
          (key, each) ->
              converted.put(
                  key == null ? null : key.toString(),
                  each == null ? null : conversion.apply(each)));
      return converted;
    }
  }

  /** Several alternatives. */
  record Union(AvroUnion union, List<AvroForm> forms) implements AvroForm {
    static AvroForm of(
        Schema schema, RecordType<?> type, AvroTypes types, Predicate<Schema> converted) {
      AvroUnion union = AvroUnion.of(schema, type);
      List<AvroForm> forms = new ArrayList<>();
      List<AvroForm> present = new ArrayList<>();
      for (int i = 0; i < schema.getTypes().size(); i++) {
        Schema member = schema.getTypes().get(i);
        if (member.getType() == Schema.Type.NULL) {
          forms.add(new Same());
        } else {
          forms.add(AvroForm.of(member, union.typeAt(i), types, converted));
          present.add(forms.get(i));
        }
      }
      return present.size() == 1 ? present.get(0) : new Union(union, forms);
    }

    @Override
    public Object toJava(Object datum) {
      return forms.get(union.indexOfDatum(datum)).toJava(datum);
    }

    @Override
    public Object toAvro(Object value) {
      return forms.get(union.indexOf(value)).toAvro(value);
    }
  }
}
