package tap.internal.avro;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import tap.internal.type.Values;
import tap.internal.type.avro.AvroScalars;
import tap.internal.type.avro.AvroUnion;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Builds the writer for a type and its own schema. */
final class ValueWriters {
  private final Map<RecordType<?>, Fields> records = new HashMap<>();

  private ValueWriters() {}

  static ValueWriter of(RecordType<?> type, Schema schema) {
    return new ValueWriters().writer(type, schema);
  }

  /** Writes a value that is not null. */
  private interface Present {
    void write(Object value, Output out);
  }

  private ValueWriter writer(RecordType<?> type, Schema schema) {
    if (type.kind() == Kind.ANY) {
      return AnyValues::write;
    }
    if (schema.isUnion()) {
      return union(type, schema);
    }
    Present present = present(type, schema);
    return (value, out) -> {
      if (value != null) {
        present.write(value, out);
      } else if (!type.isNullable()) {
        throw unexpectedNull(type);
      }
    };
  }

  private static BadDatum unexpectedNull(RecordType<?> type) {
    return new BadDatum("a " + type + " is null, which its schema does not allow. Give it a value");
  }

  private ValueWriter union(RecordType<?> type, Schema schema) {
    AvroUnion union = AvroUnion.of(schema, type);
    List<Schema> members = schema.getTypes();
    Present[] writers = new Present[members.size()];
    for (int i = 0; i < writers.length; i++) {
      writers[i] = present(union.typeAt(i), members.get(i));
    }
    int nullIndex = members.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
    int only = members.size() == 2 && nullIndex >= 0 ? 1 - nullIndex : -1;
    return (value, out) -> {
      if (value != null) {
        int index = only >= 0 ? only : union.indexOf(value);
        out.writeLong(index);
        writers[index].write(value, out);
      } else if (nullIndex >= 0) {
        out.writeLong(nullIndex);
      } else {
        throw unexpectedNull(type);
      }
    };
  }

  private Present present(RecordType<?> type, Schema schema) {
    return switch (schema.getType()) {
      case RECORD -> record(type.nonNull(), schema);
      case ENUM -> (value, out) -> out.writeLong(type.symbolIndex(value));
      case ARRAY ->
          type.kind() == Kind.MAP
              ? entries(
                  type,
                  schema.getElementType().getField("key").schema(),
                  schema.getElementType().getField("value").schema())
              : elements(type, writer(type.element(), schema.getElementType()));
      case MAP -> entries(type, Schema.create(Schema.Type.STRING), schema.getValueType());
      case NULL, UNION ->
          (value, out) -> {
            throw new BadDatum("the schema allows only null, not " + value);
          };
      default -> scalar(type, schema);
    };
  }

  private static Present scalar(RecordType<?> type, Schema schema) {
    Present primitive =
        switch (schema.getType()) {
          case BOOLEAN -> (value, out) -> out.bytes.writeBoolean((Boolean) value);
          case INT -> (value, out) -> out.writeLong((Integer) value);
          case LONG -> (value, out) -> out.writeLong((Long) value);
          case FLOAT -> (value, out) -> out.writeFloat((Float) value);
          case DOUBLE -> (value, out) -> out.writeDouble((Double) value);
          case STRING -> (value, out) -> out.writeString((String) value);
          case BYTES -> (value, out) -> out.writeBytes((byte[]) value);
          default -> (value, out) -> out.writeFixed((byte[]) value);
        };
    AvroScalars scalars =
        type.kind() == Kind.STRING ? AvroScalars.of(schema, type) : AvroScalars.of(schema);
    if (scalars.isDirect()) {
      return primitive;
    }
    return (value, out) -> primitive.write(scalars.toAvro(Values.plain(value)), out);
  }

  private static Present elements(RecordType<?> type, ValueWriter element) {
    return (value, out) -> {
      Collection<?> elements = type.elements(value);
      if (!elements.isEmpty()) {
        out.writeLong(elements.size());
        for (Object each : elements) {
          element.write(each, out);
        }
      }
      out.writeLong(0);
    };
  }

  /** An Avro map and an array of entries have the same bytes. */
  private Present entries(RecordType<?> type, Schema keySchema, Schema valueSchema) {
    ValueWriter keys = writer(type.mapKey(), keySchema);
    ValueWriter values = writer(type.mapValue(), valueSchema);
    return (value, out) -> {
      type.check(value);
      Map<?, ?> map = (Map<?, ?>) value;
      if (!map.isEmpty()) {
        out.writeLong(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          keys.write(entry.getKey(), out);
          values.write(entry.getValue(), out);
        }
      }
      out.writeLong(0);
    };
  }

  private Present record(RecordType<?> type, Schema schema) {
    Fields known = records.get(type);
    if (known != null) {
      return known;
    }
    Fields fields = new Fields(type);
    records.put(type, fields);
    for (Field field : type.storedFields()) {
      Schema own = schema.getFields().get(field.index()).schema();
      fields.writers[field.index()] = writer(field.type(), own);
      fields.shortcuts[field.index()] = Shortcut.of(own, field.type());
    }
    return fields;
  }

  private static final class Fields implements Present {
    private final RecordType<?> type;
    private final Field[] fields;
    private final ValueWriter[] writers;
    private final Shortcut[] shortcuts;

    Fields(RecordType<?> type) {
      this.type = type;
      this.fields = type.storedFields().toArray(new Field[0]);
      this.writers = new ValueWriter[fields.length];
      this.shortcuts = new Shortcut[fields.length];
    }

    @Override
    public void write(Object record, Output out) {
      type.check(record);
      out.enter();
      for (int i = 0; i < fields.length; i++) {
        Object value = fields[i].get(record);
        try {
          if (value == null) {
            writers[i].write(null, out);
          } else {
            writeField(i, value, out);
          }
        } catch (BadDatum | TypeException | ClassCastException e) {
          throw BadDatum.of(e).in(fields[i].name());
        }
      }
      out.leave();
    }

    private void writeField(int field, Object value, Output out) {
      switch (shortcuts[field]) {
        case INT -> out.writeLong((Integer) value);
        case LONG -> out.writeLong((Long) value);
        case DOUBLE -> out.writeDouble((Double) value);
        case STRING -> out.writeString((String) value);
        case OPTIONAL_STRING -> {
          out.writeLong(1);
          out.writeString((String) value);
        }
        case NONE -> writers[field].write(value, out);
      }
    }
  }
}
