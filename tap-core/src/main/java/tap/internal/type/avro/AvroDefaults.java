package tap.internal.type.avro;

import java.util.Collection;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.type.StructType;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** The defaults in a record type's Avro schema, as Java values. */
public final class AvroDefaults {
  private AvroDefaults() {}

  /** Whether the schema gives a field a default, which may be null. */
  public static boolean has(RecordType<?> type, Field field) {
    return declared(type, field).hasDefaultValue();
  }

  /** The default of a field that {@linkplain #has has} one. */
  public static @Nullable Object of(RecordType<?> type, Field field) {
    Schema.Field declared = declared(type, field);
    return toJava(GenericData.get().getDefaultValue(declared), declared.schema(), field.type());
  }

  /** Whether a type is of generic or generated records, which come with their own schema. */
  public static boolean hasOwnSchema(RecordType<?> type) {
    return type instanceof StructType<?> struct && struct.model() instanceof AvroModel;
  }

  private static Schema.Field declared(RecordType<?> type, Field field) {
    return type.nonNull().schema().getFields().get(field.index());
  }

  private static @Nullable Object toJava(
      @Nullable Object datum, Schema schema, RecordType<?> type) {
    if (datum == null) {
      return null;
    }
    if (type.kind() == Kind.ANY) {
      return Values.plain(datum);
    }
    if (schema.isUnion()) {
      int index = GenericData.get().resolveUnion(schema, datum);
      return toJava(datum, schema.getTypes().get(index), AvroUnion.of(schema, type).typeAt(index));
    }
    if (datum instanceof IndexedRecord record) {
      return type.create(
          type.storedFields().stream()
              .map(
                  field ->
                      toJava(
                          record.get(field.index()),
                          schema.getFields().get(field.index()).schema(),
                          field.type()))
              .toArray());
    }
    if (datum instanceof Collection<?> elements) {
      return type.kind() == Kind.MAP
          ? type.newMap()
          : type.collect(
              elements.stream()
                  .map(each -> toJava(each, schema.getElementType(), type.element()))
                  .toList());
    }
    if (datum instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = type.newMap();
      entries.forEach(
          (key, each) ->
              map.put(key.toString(), toJava(each, schema.getValueType(), type.mapValue())));
      return map;
    }
    if (type.kind() == Kind.ENUM) {
      return type.symbolValue(schema.getEnumOrdinal(datum.toString()));
    }
    Object plain = Values.plain(datum);
    return type.kind() == Kind.RECORD
        ? type.create(new Object[] {plain})
        : AvroScalars.of(schema, type).toJava(plain);
  }
}
