package tap.internal.type.avro;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.jspecify.annotations.Nullable;
import tap.internal.type.ClassModel;
import tap.internal.type.EnumType;
import tap.internal.type.Projection;
import tap.internal.type.StructType;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Derives the Avro schema that holds every value of a type exactly. */
public final class AvroSchemas {
  private final Map<RecordType<?>, Schema> named = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private @Nullable Schema any;

  private AvroSchemas() {}

  public static Schema of(RecordType<?> type) {
    return new AvroSchemas().schema(type);
  }

  /** The schema that a generic or generated record or enum came with. */
  static @Nullable Schema given(RecordType<?> type) {
    if (type instanceof StructType<?> struct) {
      if (struct.model() instanceof AvroModel<?> model) {
        return model.schema();
      }
      if (struct.model() instanceof Projection projection) {
        return projection.schema();
      }
      return struct.model() instanceof FixedModel<?> model ? model.schema() : null;
    }
    if (type instanceof EnumType<?> symbols) {
      return !type.symbols().isEmpty() && type.symbolValue(0) instanceof GenericContainer generated
          ? generated.getSchema()
          : symbols.genericSchema();
    }
    return null;
  }

  private Schema schema(RecordType<?> type) {
    if (type.kind() == Kind.ANY) {
      return any();
    }
    List<Schema> members = new ArrayList<>();
    if (type.isNullable()) {
      members.add(Schema.create(Schema.Type.NULL));
    }
    for (RecordType<?> branch :
        type.kind() == Kind.UNION ? type.branches() : List.<RecordType<?>>of(type)) {
      members.add(member(branch.nonNull()));
    }
    if (type.kind() == Kind.INSTANT
        || type.kind() == Kind.LOCAL_DATE_TIME
        || type.kind() == Kind.LOCAL_TIME) {
      members.add(
          AvroScalars.tagged(
              Schema.Type.STRING, type.kind())); // For what the logical type cannot hold.
    }
    try {
      return members.size() == 1 ? members.get(0) : Schema.createUnion(members);
    } catch (AvroRuntimeException e) {
      throw new TypeException(
          type + " has no Avro schema by itself. Use the record that holds it", e);
    }
  }

  private Schema member(RecordType<?> type) {
    return switch (type.kind()) {
      case LIST, SET, ARRAY -> Schema.createArray(schema(type.element()));
      case MAP ->
          type.mapKey().kind() == Kind.STRING
              ? Schema.createMap(schema(type.mapValue()))
              : Schema.createArray(entry(type));
      case ENUM, RECORD -> named(type);
      default -> AvroScalars.schemaOf(type.kind());
    };
  }

  private Schema entry(RecordType<?> map) {
    Schema entry = Schema.createRecord(uniqueName("tap.Entry"), null, null, false);
    entry.setFields(
        List.of(
            new Schema.Field("key", schema(map.mapKey())),
            new Schema.Field("value", schema(map.mapValue()))));
    return entry;
  }

  private Schema named(RecordType<?> type) {
    Schema known = named.containsKey(type) ? named.get(type) : given(type);
    if (known != null) {
      names.add(known.getFullName());
      return known;
    }
    String name = uniqueName(type.name());
    if (type.kind() == Kind.ENUM) {
      Schema schema = Schema.createEnum(name, null, null, AvroNames.legal(type.symbols()));
      named.put(type, schema);
      return schema;
    }
    Schema schema = Schema.createRecord(name, null, null, false);
    named.put(type, schema);
    List<String> legal =
        AvroNames.legal(type.storedFields().stream().map(Field::storedName).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (Field field : type.storedFields()) {
      fields.add(field(type, field, legal.get(field.index())));
    }
    schema.setFields(fields);
    return schema;
  }

  private Schema.Field field(RecordType<?> owner, Field field, String name) {
    Schema schema = schema(field.type());
    Object fallback = field.type().isNullable() ? JsonProperties.NULL_VALUE : null;
    String json = owner.isPlainClass() ? ClassModel.annotatedDefault(owner, field.index()) : null;
    Schema.Field result;
    try {
      result =
          AvroNames.field(
              name,
              field.storedName(),
              schema,
              json == null ? fallback : Schema.parseJsonToObject(json));
    } catch (RuntimeException e) {
      throw new TypeException(
          "The @AvroDefault of " + owner + "." + field.name() + " is not a " + field.type(), e);
    }
    field.aliases().forEach(result::addAlias);
    return result;
  }

  /** Avro's own primitives stand for themselves; any other value is a {@code tap.Value}. */
  private Schema any() {
    if (any == null) {
      Schema value = Schema.createRecord(AvroNames.VALUE, null, null, false);
      List<Schema> members = new ArrayList<>();
      for (String primitive :
          List.of("NULL", "BOOLEAN", "INT", "LONG", "FLOAT", "DOUBLE", "STRING", "BYTES")) {
        members.add(Schema.create(Schema.Type.valueOf(primitive)));
      }
      members.add(value);
      any = Schema.createUnion(members);
      value.setFields(
          List.of(
              new Schema.Field("type", Schema.create(Schema.Type.STRING)),
              new Schema.Field("parts", Schema.createArray(any))));
    }
    return any;
  }

  private String uniqueName(String name) {
    String legal =
        String.join(".", Arrays.stream(name.split("[.$]+")).map(AvroNames::legal).toList());
    return AvroNames.unique(legal, names);
  }
}
