package tap.internal.type.avro;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import tap.internal.type.ScalarType;
import tap.type.Kind;
import tap.type.TypeException;

/**
 * Finds one Avro schema that holds the records of several: every field of each, nullable where one
 * lacks it, and the wider of two number types. For formats whose files describe themselves.
 */
public final class SchemaMerge {
  /** Every version of each named type. The top-level records count as versions of the first. */
  private final Map<String, List<Schema>> versions = new HashMap<>();

  private final Map<String, String> renamed = new HashMap<>();
  private final Map<String, Schema> merged = new HashMap<>();

  private SchemaMerge() {}

  /**
   * The schema for all of these.
   *
   * @throws TypeException if two give a field types that cannot share a union
   */
  public static Schema of(List<Schema> schemas) {
    if (new HashSet<>(schemas).size() == 1) {
      return schemas.get(0);
    }
    SchemaMerge merge = new SchemaMerge();
    for (Schema schema : schemas) {
      if (schema.getType() == Schema.Type.RECORD
          && schemas.get(0).getType() == Schema.Type.RECORD) {
        merge.renamed.put(schema.getFullName(), schemas.get(0).getFullName());
      }
    }
    for (Schema schema : schemas) {
      merge.collect(schema, new HashSet<>());
    }
    return merge.merge(schemas);
  }

  private String nameOf(Schema schema) {
    return renamed.getOrDefault(schema.getFullName(), schema.getFullName());
  }

  private void collect(Schema schema, Set<String> seen) {
    switch (schema.getType()) {
      case UNION -> schema.getTypes().forEach(member -> collect(member, seen));
      case ARRAY -> collect(schema.getElementType(), seen);
      case MAP -> collect(schema.getValueType(), seen);
      case RECORD, ENUM -> {
        if (seen.add(schema.getFullName())) {
          versions
              .computeIfAbsent(schema.getType() + nameOf(schema), name -> new ArrayList<>())
              .add(schema);
          if (schema.getType() == Schema.Type.RECORD) {
            schema.getFields().forEach(field -> collect(field.schema(), seen));
          }
        }
      }
      default -> {}
    }
  }

  private Schema merge(List<Schema> schemas) {
    Map<String, List<Schema>> families = new LinkedHashMap<>();
    for (Schema schema : schemas) {
      for (Schema member : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
        families.computeIfAbsent(family(member), name -> new ArrayList<>()).add(member);
      }
    }
    List<Schema> members = new ArrayList<>();
    for (List<Schema> family : families.values()) {
      members.add(
          family.get(0).getType() == Schema.Type.NULL ? 0 : members.size(), mergeFamily(family));
    }
    try {
      return members.size() == 1 ? members.get(0) : Schema.createUnion(members);
    } catch (AvroRuntimeException e) {
      throw new TypeException(
          "the files give it types that do not go together: "
              + members
              + ". Read them separately, or with a class",
          e);
    }
  }

  private String family(Schema schema) {
    return switch (schema.getType()) {
      case RECORD, ENUM -> schema.getType() + nameOf(schema);
      case NULL, ARRAY, MAP -> schema.getType().name();
      default -> {
        Kind kind = AvroScalars.kind(schema);
        boolean overflow =
            schema.getType() == Schema.Type.STRING && kind != Kind.DECIMAL && kind != Kind.UUID;
        Kind widest =
            kind == Kind.FLOAT
                ? Kind.DOUBLE
                : kind.isWholeNumber() && kind != Kind.BIG_INTEGER ? Kind.LONG : kind;
        yield overflow ? "text " + kind : widest.label();
      }
    };
  }

  private Schema mergeFamily(List<Schema> family) {
    Schema first = family.get(0);
    return switch (first.getType()) {
      case RECORD, ENUM -> named(family(first));
      case ARRAY -> Schema.createArray(merge(family.stream().map(Schema::getElementType).toList()));
      case MAP -> Schema.createMap(merge(family.stream().map(Schema::getValueType).toList()));
      default -> new HashSet<>(family).size() == 1 ? first : widest(family);
    };
  }

  /** The usual schema of the widest kind among some scalars. */
  private static Schema widest(List<Schema> scalars) {
    Kind kind =
        scalars.stream().map(AvroScalars::kind).max(Comparator.naturalOrder()).orElseThrow();
    boolean time = kind == Kind.INSTANT || kind == Kind.LOCAL_DATE_TIME || kind == Kind.LOCAL_TIME;
    if (time) {
      return scalars.stream()
          .max(Comparator.comparingLong(AvroScalars::ticksPerSecond))
          .orElseThrow();
    }
    return ScalarType.of(kind).schema();
  }

  private Schema named(String key) {
    Schema known = merged.get(key);
    if (known != null) {
      return known;
    }
    List<Schema> all = requireNonNull(versions.get(key));
    String name = all.get(0).getFullName();
    if (all.get(0).getType() == Schema.Type.ENUM) {
      Schema symbols =
          Schema.createEnum(
              name,
              null,
              null,
              all.stream().flatMap(each -> each.getEnumSymbols().stream()).distinct().toList());
      merged.put(key, symbols);
      return symbols;
    }
    Schema record = Schema.createRecord(name, null, null, false);
    merged.put(key, record);
    Map<String, List<Schema.Field>> fields = new LinkedHashMap<>();
    all.forEach(
        each ->
            each.getFields()
                .forEach(
                    field ->
                        fields
                            .computeIfAbsent(AvroNames.original(field), n -> new ArrayList<>())
                            .add(field)));
    List<String> legal = AvroNames.legal(List.copyOf(fields.keySet()));
    List<Schema.Field> result = new ArrayList<>();
    fields.forEach(
        (original, each) ->
            result.add(field(legal.get(result.size()), original, each, each.size() < all.size())));
    record.setFields(result);
    return record;
  }

  private Schema.Field field(
      String name, String original, List<Schema.Field> fields, boolean sometimesMissing) {
    List<Schema> schemas = new ArrayList<>(fields.stream().map(Schema.Field::schema).toList());
    Object fallback = null;
    if (sometimesMissing) {
      fallback =
          fields.stream()
              .filter(Schema.Field::hasDefaultValue)
              .map(Schema.Field::defaultVal)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(JsonProperties.NULL_VALUE);
      if (fallback.equals(JsonProperties.NULL_VALUE)) {
        schemas.add(Schema.create(Schema.Type.NULL));
      }
    }
    try {
      return AvroNames.field(name, original, merge(schemas), fallback);
    } catch (TypeException | AvroRuntimeException e) {
      throw new TypeException("field " + original + ": " + e.getMessage(), e);
    }
  }
}
