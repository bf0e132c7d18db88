package tap.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.formats.internal.parquet.ParquetField.Form;
import tap.internal.type.avro.AvroNames;
import tap.internal.type.avro.SchemaMerge;
import tap.internal.type.avro.SchemaParser;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * The Avro schemas of a file's fields, for a reader that has no class. Reading into a class seldom
 * comes here, and so does not load Avro.
 */
public final class ParquetSchemas {
  private static final String ENTRY = "Entry";

  private ParquetSchemas() {}

  /** The type that holds the rows of all these files. */
  public static RecordType<?> typeOf(List<InputFile> files, ParquetOptions options)
      throws IOException {
    Set<Schema> schemas = new LinkedHashSet<>();
    Set<Schema> withValues = new LinkedHashSet<>();
    Set<List<String>> filled = new HashSet<>();
    Map<ParquetField, Set<List<String>>> withEmptyColumns = new LinkedHashMap<>();
    for (InputFile file : files) {
      Footer footer = Footer.read(file, options);
      ParquetField root = footer.records(RecordType.any());
      try {
        schemas.add(schema(root, Set.of()));
      } catch (RuntimeException | StackOverflowError e) {
        throw Footer.damaged(file.path(), "", "its schema is not valid", e);
      }
      Set<List<String>> empty = new HashSet<>();
      sortColumns(root, footer, empty, filled);
      withEmptyColumns.merge(root, empty, ParquetSchemas::intersection);
    }
    // A writer that saw only nulls in a column had to guess its type, so other files decide it.
    withEmptyColumns.forEach(
        (root, empty) -> withValues.add(schema(root, intersection(empty, filled))));
    try {
      return RecordType.ofSchema(
          SchemaMerge.of(List.copyOf(schemas.size() == 1 ? schemas : withValues)));
    } catch (TypeException e) {
      throw new FormatException(files.get(0).path(), "", String.valueOf(e.getMessage()), e);
    }
  }

  private static Set<List<String>> intersection(Set<List<String>> some, Set<List<String>> others) {
    Set<List<String>> both = new HashSet<>(some);
    both.retainAll(others);
    return both;
  }

  /**
   * Adds the path of each column to {@code empty} if all its values are null, else to the other.
   */
  private static void sortColumns(
      ParquetField field, Footer footer, Set<List<String>> empty, Set<List<String>> filled) {
    if (field.form() == Form.LEAF) {
      boolean allNull =
          field.optional()
              && footer.rowGroups().stream()
                  .map(group -> group.chunks().get(field.leaf().index()))
                  .allMatch(chunk -> chunk.nulls() == chunk.values());
      (allNull ? empty : filled).add(field.path());
    } else if (field.form() != Form.UNION) {
      field.children().forEach(child -> sortColumns(child, footer, empty, filled));
    }
  }

  private static Schema schema(ParquetField field, Set<List<String>> untyped) {
    List<Schema> members = new ArrayList<>();
    boolean alwaysNull =
        field.form() == Form.LEAF
            && (field.leaf().logical().id() == LogicalType.ALWAYS_NULL
                || untyped.contains(field.path()));
    if (field.optional() || alwaysNull) {
      members.add(Schema.create(Schema.Type.NULL));
    }
    if (!alwaysNull) {
      members.addAll(members(field, untyped));
    }
    return members.size() == 1 ? members.get(0) : Schema.createUnion(members);
  }

  /** The schemas that a value of the field may have, other than null. */
  static List<Schema> members(ParquetField field) {
    return members(field, Set.of());
  }

  private static List<Schema> members(ParquetField field, Set<List<String>> untyped) {
    return switch (field.form()) {
      case LEAF -> {
        Schema leaf = leaf(field);
        yield leaf.isUnion() ? leaf.getTypes() : List.of(leaf);
      }
      case GROUP -> List.of(record(field, untyped));
      case UNION -> field.children().stream().flatMap(each -> member(each).stream()).toList();
      case LIST -> List.of(Schema.createArray(schema(field.item(), untyped)));
      case MAP ->
          List.of(
              hasTextKeys(field)
                  ? Schema.createMap(schema(field.item().children().get(1), untyped))
                  : Schema.createArray(record(entry(field), untyped)));
    };
  }

  /**
   * A union may have only one string and one bytes. A time, UUID or decimal that is stored as such
   * gets back the Avro type that its column is named after.
   */
  private static List<Schema> member(ParquetField field) {
    Kind kind = field.form() == Form.LEAF ? field.leaf().kind() : Kind.RECORD;
    String name = field.name();
    if (kind == Kind.LOCAL_TIME && name.equals("int")) {
      return List.of(logical(Schema.Type.INT, "time-millis"));
    } else if (kind == Kind.LOCAL_TIME && name.equals("long")) {
      return List.of(logical(Schema.Type.LONG, "time-micros"));
    } else if (kind == Kind.UUID && !name.equals("string")) {
      return List.of(LogicalTypes.uuid().addToSchema(fixed(field, 16)));
    } else if (kind == Kind.DECIMAL && !name.equals("bytes")) {
      LogicalType type = field.leaf().logical();
      if (name.equals("string")) {
        return List.of(RecordType.ofScalar(kind).schema());
      }
      return List.of(decimal(type).addToSchema(fixed(field, Decimals.width(type.size()))));
    }
    return members(field);
  }

  static boolean hasTextKeys(ParquetField field) {
    if (field.form() != Form.MAP) {
      return false;
    }
    ParquetField key = field.item().item();
    return key.form() == Form.LEAF && !key.optional() && key.leaf().kind() == Kind.STRING;
  }

  /**
   * The item of a map as a record of {@code key} and {@code value}, whatever the file calls them.
   */
  static ParquetField entry(ParquetField map) {
    ParquetField item = map.item();
    List<ParquetField> parts =
        List.of(item.children().get(0).named("key"), item.children().get(1).named("value"));
    return new ParquetField(
        Form.GROUP, ENTRY, item.path(), false, item.definition(), 0, parts, null, ENTRY);
  }

  /**
   * Whether a schema is that of the records in which Avro holds a map with other keys than text.
   */
  static boolean isEntry(Schema item) {
    return item.getType() == Schema.Type.RECORD
        && item.getFullName().matches("(tap|parquet\\..*)\\.Entry(_\\d+)?")
        && !item.getField("key").schema().isNullable();
  }

  private static Schema record(ParquetField group, Set<List<String>> untyped) {
    List<String> names = group.childNames();
    List<String> legal = AvroNames.legal(names);
    List<Schema.Field> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Schema field = schema(group.children().get(i), untyped);
      Object fallback = field.isNullable() ? JsonProperties.NULL_VALUE : null;
      fields.add(AvroNames.field(legal.get(i), names.get(i), field, fallback));
    }
    String original = Objects.requireNonNullElse(group.recordName(), "Row");
    String name = original.substring(original.lastIndexOf('.') + 1);
    Schema schema = Schema.createRecord(name, null, namespace(group), false, fields);
    if (group.recordName() != null && !original.equals(ENTRY)) {
      schema.addAlias(original, "");
    }
    return schema;
  }

  private static Schema leaf(ParquetField field) {
    LeafColumn column = field.leaf();
    String hint = column.encoded() != null ? column.encoded() : column.scalar();
    if (hint != null) {
      return parse(hint);
    }
    LogicalType type = column.logical();
    String unit = type.size() == 3 ? "millis" : type.size() == 6 ? "micros" : "nanos";
    if (type.id() == LogicalType.DECIMAL && !column.hasScales()) {
      return decimal(type).addToSchema(Schema.create(Schema.Type.BYTES));
    } else if (type.id() == LogicalType.TIMESTAMP) {
      return logical(Schema.Type.LONG, (type.flag() ? "timestamp-" : "local-timestamp-") + unit);
    } else if (type.id() == LogicalType.TIME && type.size() < 9) {
      return logical(type.size() == 3 ? Schema.Type.INT : Schema.Type.LONG, "time-" + unit);
    } else if (column.kind() == Kind.BYTES && column.width() > 0) {
      return fixed(field, column.width());
    }
    return RecordType.ofScalar(column.kind()).schema();
  }

  private static LogicalTypes.Decimal decimal(LogicalType type) {
    return LogicalTypes.decimal(type.size(), type.scale());
  }

  private static Schema fixed(ParquetField field, int size) {
    return Schema.createFixed("Fixed", null, namespace(field), size);
  }

  private static Schema logical(Schema.Type stored, String name) {
    return parse("{\"type\":\"" + stored.getName() + "\",\"logicalType\":\"" + name + "\"}");
  }

  /** Distinct for each field, and the same in every file that has the field. */
  private static String namespace(ParquetField field) {
    StringBuilder namespace = new StringBuilder("parquet");
    for (String name : field.path()) {
      String legal = AvroNames.legal(List.of(name)).get(0);
      namespace.append('.').append(legal);
      if (!legal.equals(name)) {
        namespace.append('_').append(HexFormat.of().formatHex(name.getBytes(UTF_8)));
      }
    }
    return namespace.toString();
  }

  static Schema parse(String json) {
    return SchemaParser.forAnyName().parse(json);
  }

  static boolean isFixed(RecordType<?> type) {
    return GenericFixed.class.isAssignableFrom(type.javaClass());
  }

  /** The constant of an enum that a file names, or else the default of the enum's schema. */
  static Object symbol(RecordType<?> type, String name) {
    int index = type.symbols().indexOf(name);
    if (index < 0) {
      Schema declared = type.nonNull().schema();
      String symbol = declared.hasEnumSymbol(name) ? name : declared.getEnumDefault();
      if (symbol == null) {
        throw new TypeException(
            "%s is not one of %s's symbols %s. Add it, or read the field as a String"
                .formatted(FormatException.quote(name), type, type.symbols()));
      }
      index = declared.getEnumOrdinal(symbol);
    }
    return type.symbolValue(index);
  }
}
