package tap.formats.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.avro.DatumEncoder;
import tap.internal.type.Values;
import tap.internal.type.avro.AvroNames;
import tap.internal.type.avro.AvroUnion;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Derives the schema of a file from a record type, and the writers that fill its columns. Where a
 * type came with an Avro schema, that schema is passed along, since it has the units and scales.
 */
final class FieldWriters {
  private static final int MAX_FIELDS = 50_000;

  final Map<String, String> hints = new TreeMap<>();

  /** The schema's elements in preorder. */
  final List<ThriftWriter> elements = new ArrayList<>();

  final List<ChunkWriter> columns = new ArrayList<>();
  final ParquetOptions options;
  final RowSize rowSize;
  final FieldWriter row;

  private final ScalarWriters scalars = new ScalarWriters(this);
  private final Set<RecordType<?>> enclosing = new HashSet<>();

  /** Throws a {@link TypeException} if Parquet cannot hold the type. */
  FieldWriters(RecordType<?> type, ParquetOptions options) {
    this.options = options;
    this.rowSize = new RowSize(options.avro().maxRecordBytes());
    boolean wrapped =
        type.kind() != Kind.RECORD
            || type.isNullable()
            || type.storedFields().isEmpty()
            || (!type.isPlainClass() && !type.isTuple() && ParquetSchemas.isFixed(type));
    int width = wrapped ? 1 : type.storedFields().size();
    elements.add(new ThriftWriter().text(4, "schema").integer(5, width));
    if (wrapped) {
      hints.put(Hints.WRAPPED, "true");
      row = field(type, null, FieldPlace.ROOT.ofField("value"), "value");
    } else {
      row = writer(type, FieldPlace.ROOT, 0, fields(type, FieldPlace.ROOT));
    }
  }

  /** The names of the fields that hold decimals or timestamps. */
  Set<String> tunableFields() {
    return scalars.tunable;
  }

  private FieldWriter writer(
      RecordType<?> type, FieldPlace place, int firstColumn, FieldWriter.Step step) {
    List<ChunkWriter> own = List.copyOf(columns.subList(firstColumn, columns.size()));
    return new FieldWriter(type, place.isOptional(), place.definition(), own, step);
  }

  private FieldWriter field(
      RecordType<?> type, @Nullable Schema schema, FieldPlace parent, String name) {
    FieldPlace place =
        parent.level(
            name, type.isNullable() ? ParquetSchemaParser.OPTIONAL : ParquetSchemaParser.REQUIRED);
    if (elements.size() > MAX_FIELDS || place.path().size() > options.avro().maxDepth()) {
      throw new TypeException(
          "the type has more than %d columns, or nests them more than %d deep. Write it as Avro"
              .formatted(MAX_FIELDS, options.avro().maxDepth()));
    }
    int first = columns.size();
    if (type.kind() == Kind.UNION || type.kind() == Kind.ANY) {
      return writer(
          type, place, first, union(type, schema == null ? type.schema() : schema, place));
    }
    Schema only = schema;
    if (schema != null && schema.isUnion()) {
      List<Schema> members = withoutNull(schema);
      // Several members of one type are a time with a string for what its number cannot hold.
      only = members.size() == 1 ? members.get(0) : null;
    }
    return writer(type, place, first, content(type.nonNull(), only, place));
  }

  private static List<Schema> withoutNull(Schema schema) {
    List<Schema> members = new ArrayList<>(schema.isUnion() ? schema.getTypes() : List.of(schema));
    members.removeIf(member -> member.getType() == Schema.Type.NULL);
    return members;
  }

  private FieldWriter.Step content(RecordType<?> type, @Nullable Schema schema, FieldPlace place) {
    if (type.kind().isScalar()) {
      return scalars.of(type, schema, place);
    } else if (type.kind() != Kind.RECORD) {
      return items(type, schema, place);
    } else if (schema != null && schema.getType() == Schema.Type.FIXED) {
      Field bytes = type.fields().get(0);
      FieldWriter.Step step = scalars.of(bytes.type(), schema, place);
      return (value, repetition) -> step.write(requireNonNull(bytes.get(value)), repetition);
    } else if (type.storedFields().isEmpty() || enclosing.contains(type)) {
      return encoded(type, type.schema(), place, 0);
    }
    group(place, type.storedFields().size(), LogicalType.NONE);
    return fields(type, place);
  }

  private void group(FieldPlace place, int children, int logical) {
    ThriftWriter element = place.describe(new ThriftWriter()).integer(5, children);
    LogicalType.of(logical).write(element);
    elements.add(element);
  }

  private FieldWriter.Step fields(RecordType<?> type, FieldPlace place) {
    enclosing.add(type);
    Schema schema = type.isPlainClass() ? null : type.schema();
    Field[] fields = type.storedFields().toArray(new Field[0]);
    FieldWriter[] writers = new FieldWriter[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Schema.Field declared = schema == null ? null : schema.getFields().get(i);
      String name = declared == null ? fields[i].storedName() : AvroNames.original(declared);
      Schema own = declared == null ? null : declared.schema();
      writers[i] = field(fields[i].type(), own, place.ofField(fields[i].name()), name);
    }
    enclosing.remove(type);
    return (record, repetition) -> {
      type.check(record);
      int i = 0;
      try {
        for (; i < fields.length; i++) {
          writers[i].write(fields[i].get(record), repetition);
        }
      } catch (TypeException | ClassCastException e) {
        throw new FormatException(
            "", "", "field " + place.ofField(fields[i].name()).name() + ": " + e.getMessage(), e);
      }
    };
  }

  private FieldWriter.Step items(RecordType<?> type, @Nullable Schema schema, FieldPlace place) {
    boolean array = schema != null && schema.getType() == Schema.Type.ARRAY;
    Schema item = array ? requireNonNull(schema).getElementType() : null;
    boolean entries = item != null && ParquetSchemas.isEntry(item);
    boolean map = type.kind() == Kind.MAP;
    group(place, 1, map || entries ? LogicalType.MAP : LogicalType.LIST);
    FieldPlace middle =
        place.level(map || entries ? "key_value" : "list", ParquetSchemaParser.REPEATED);
    group(middle, map || entries ? 2 : 1, LogicalType.NONE);
    int first = columns.size();
    FieldWriter.Step each;
    if (map) {
      Schema valueSchema = schema == null || array ? null : schema.getValueType();
      FieldWriter keys = field(type.mapKey(), null, middle, "key");
      FieldWriter values = field(type.mapValue(), valueSchema, middle, "value");
      each =
          (entry, repetition) -> {
            keys.write(((Map.Entry<?, ?>) entry).getKey(), repetition);
            values.write(((Map.Entry<?, ?>) entry).getValue(), repetition);
          };
    } else {
      each =
          entries
              ? fields(type.element().nonNull(), middle)
              : field(type.element(), item, middle, "element")::write;
    }
    FieldWriter all = writer(type, middle, first, each);
    return (value, repetition) -> {
      if (map) {
        type.check(value);
      }
      Collection<?> items = map ? ((Map<?, ?>) value).entrySet() : type.elements(value);
      if (items.isEmpty()) {
        all.writeAbsent(repetition, place.definition());
      }
      int level = repetition;
      for (Object element : items) {
        rowSize.addItem();
        each.write(element, level);
        level = middle.repetition();
      }
    };
  }

  /** A group with an optional field for each alternative, named as Avro names it. */
  private FieldWriter.Step union(RecordType<?> type, Schema schema, FieldPlace place) {
    List<Schema> members = withoutNull(schema);
    if (members.isEmpty()) {
      column(place, PhysicalType.INT32, 0, LogicalType.of(LogicalType.ALWAYS_NULL), false);
      return (value, repetition) -> {
        throw new TypeException("the schema allows only null, not " + value);
      };
    } else if (!schema.isUnion() || members.size() == 1) {
      return content(type.branches().get(0).nonNull(), members.get(0), place);
    }
    hints.put(Hints.key(Hints.UNION, place.path()), "true");
    group(place, members.size(), LogicalType.NONE);
    AvroUnion union = type.kind() == Kind.ANY ? null : AvroUnion.of(schema, type);
    @Nullable FieldWriter[] writers = new FieldWriter[schema.getTypes().size()];
    for (Schema member : members) {
      int index = schema.getTypes().indexOf(member);
      boolean clash =
          members.stream().filter(m -> m.getName().equals(member.getName())).count() > 1;
      String name = clash ? member.getFullName().replace('.', '_') : member.getName();
      FieldPlace inner = place.level(name, ParquetSchemaParser.OPTIONAL);
      int first = columns.size();
      boolean record = member.getType() == Schema.Type.RECORD;
      if (record) {
        hints.put(Hints.key(Hints.NAME, inner.path()), member.getFullName());
      }
      RecordType<?> own =
          union != null ? union.typeAt(index) : record ? type : RecordType.ofSchema(member);
      FieldWriter.Step step =
          own.kind() == Kind.ANY
              ? encoded(type, member, inner, 1)
              : content(own.nonNull(), member, inner);
      writers[index] = writer(own, inner, first, step);
    }
    return (given, repetition) -> {
      Object value = union == null ? Values.plain(given) : given;
      int chosen = union == null ? memberOfAny(writers, value) : union.indexOf(value);
      for (int i = 0; i < writers.length; i++) {
        FieldWriter writer = writers[i];
        if (writer != null) {
          writer.write(i == chosen ? value : null, repetition);
        }
      }
    };
  }

  /** Avro's primitives have a member each, and the last member holds all other values. */
  private static int memberOfAny(@Nullable FieldWriter[] members, Object value) {
    for (int i = 0; i < members.length; i++) {
      FieldWriter member = members[i];
      if (member != null && member.type().javaClass() == value.getClass()) {
        return i;
      }
    }
    return members.length - 1;
  }

  /**
   * Parquet has no recursive or empty groups, so these stay Avro's bytes.
   *
   * @param skipped how many of the type's first bytes only say that a value has this schema
   */
  private FieldWriter.Step encoded(
      RecordType<?> type, Schema schema, FieldPlace place, int skipped) {
    hints.put(Hints.key(Hints.ENCODED, place.path()), schema.toString());
    ChunkWriter column =
        column(place, PhysicalType.BYTE_ARRAY, 0, LogicalType.of(LogicalType.NONE), false);
    DatumEncoder encoder = new DatumEncoder(type, options.avro());
    return (value, repetition) -> {
      byte[] bytes = encoder.encode(value).toByteArray();
      column.add(repetition, Arrays.copyOfRange(bytes, skipped, bytes.length));
    };
  }

  /** Adds a column to the schema. */
  ChunkWriter column(
      FieldPlace place, PhysicalType stored, int length, LogicalType logical, boolean hasScales) {
    ThriftWriter element = new ThriftWriter().integer(1, stored.id());
    if (stored == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
      element.integer(2, length);
    }
    logical.write(place.describe(element));
    elements.add(element);
    LeafColumn leaf =
        new LeafColumn(
            columns.size(),
            place.path(),
            stored,
            stored.width(length),
            logical,
            place.definition(),
            place.repetition(),
            null,
            null,
            hasScales,
            false);
    ChunkWriter writer = new ChunkWriter(leaf, PageCodecs.NAMES.indexOf(options.codec()), rowSize);
    columns.add(writer);
    return writer;
  }
}
