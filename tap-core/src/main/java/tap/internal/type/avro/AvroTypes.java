package tap.internal.type.avro;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.type.AnyType;
import tap.internal.type.CollectionType;
import tap.internal.type.EnumType;
import tap.internal.type.MapType;
import tap.internal.type.ScalarType;
import tap.internal.type.StructType;
import tap.internal.type.UnionType;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Turns an Avro schema into a record type, for generic records or for generated classes. */
public final class AvroTypes {
  private static final Map<Schema, RecordType<?>> GENERIC = new ConcurrentHashMap<>();
  private static final int MAX_CACHED = 256;

  /** The generated class that the schema came from; null for generic data. */
  private final @Nullable Class<?> origin;

  private final Map<String, RecordType<?>> records = new ConcurrentHashMap<>();

  /** Whether the schemas are those of a record's fields. */
  private final boolean inFields;

  AvroTypes(@Nullable Class<?> origin, boolean inFields) {
    this.origin = origin;
    this.inFields = inFields;
  }

  public static RecordType<?> of(Schema schema) {
    return new AvroTypes(null, schema.getType() == Schema.Type.RECORD).type(schema);
  }

  public static RecordType<?> ofRecord(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      throw new TypeException(
          "A GenericRecord needs a record schema, not " + schema + ". Use RecordType.ofSchema");
    }
    return of(schema);
  }

  /** The type of a record that came with no declared type. */
  public static RecordType<?> ofValue(IndexedRecord record) {
    if (GENERIC.size() > MAX_CACHED) {
      GENERIC.clear();
    }
    return GENERIC.computeIfAbsent(record.getSchema(), AvroTypes::of);
  }

  public static RecordType<?> ofGenerated(Class<?> type) {
    if (!SpecificRecord.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new TypeException(
          "A "
              + type.getSimpleName()
              + " needs its schema. Give RecordType.of(schema) where the class is"
              + " given, or declare the field as Object");
    }
    Schema schema = ((SpecificRecord) AvroModel.instantiate(type)).getSchema();
    return new AvroTypes(type, true).record(schema, type);
  }

  /** Whether a type's class is shared by the values of many schemas. */
  public static boolean isGeneric(RecordType<?> type) {
    Class<?> javaClass = type.javaClass();
    return javaClass == GenericRecord.class
        || javaClass == GenericData.EnumSymbol.class
        || javaClass == GenericData.Fixed.class;
  }

  public static List<?> symbols(Schema schema) {
    return schema.getEnumSymbols().stream()
        .map(symbol -> new GenericData.EnumSymbol(schema, symbol))
        .toList();
  }

  RecordType<?> type(Schema schema) {
    return switch (schema.getType()) {
      case RECORD ->
          record(schema, Objects.requireNonNullElse(generated(schema), GenericRecord.class));
      case ENUM -> EnumType.ofAvro(schema, generated(schema));
      case ARRAY -> new CollectionType<>(Kind.LIST, List.class, type(schema.getElementType()));
      case MAP -> new MapType<>(Map.class, ScalarType.of(Kind.STRING), type(schema.getValueType()));
      case UNION -> isAny(schema) ? AnyType.FROM_SCHEMA : union(schema);
      case NULL -> new UnionType<>(Object.class, List.of()).nullable();
      default -> ScalarType.of(kind(schema));
    };
  }

  /**
   * In a generic record, a UUID that is stored as text stays that text, whatever its letter case.
   */
  private Kind kind(Schema scalar) {
    Kind kind = AvroScalars.kind(scalar);
    boolean text = inFields && origin == null && scalar.getType() == Schema.Type.STRING;
    return kind == Kind.UUID && text ? Kind.STRING : kind;
  }

  private RecordType<?> record(Schema schema, Class<?> javaClass) {
    return records.computeIfAbsent(
        schema.getFullName(), name -> new StructType<>(new AvroModel<>(schema, javaClass, this)));
  }

  private static boolean isAny(Schema union) {
    return union.getIndexNamed(AvroNames.VALUE) != null && union.equals(RecordType.any().schema());
  }

  private RecordType<?> union(Schema schema) {
    List<Schema> members =
        schema.getTypes().stream().filter(each -> each.getType() != Schema.Type.NULL).toList();
    List<RecordType<?>> types = members.stream().<RecordType<?>>map(this::type).toList();
    List<RecordType<?>> branches = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      Schema member = members.get(i);
      RecordType<?> branch = types.get(i);
      if (member.getType() == Schema.Type.FIXED && Collections.frequency(types, branch) > 1) {
        // Its bytes alone would not tell which branch a value is of.
        branch =
            new StructType<>(
                new FixedModel<>(
                    member,
                    Objects.<Class<?>>requireNonNullElse(
                        generated(member), GenericData.Fixed.class)));
      }
      if (!branches.contains(branch)) {
        branches.add(branch);
      }
    }
    RecordType<?> type =
        branches.size() == 1 ? branches.get(0) : new UnionType<>(Object.class, branches);
    return schema.isNullable() ? type.nullable() : type;
  }

  /** The class generated for a named schema. Only the user's own schema is ever asked about. */
  @Nullable Class<?> generated(Schema schema) {
    if (origin == null) {
      return null;
    }
    try {
      return Class.forName(SpecificData.getClassName(schema), false, origin.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new TypeException(
          "The class generated for " + schema.getFullName() + " is not on the class path", e);
    }
  }
}
