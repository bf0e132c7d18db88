package tap.formats.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.formats.internal.parquet.ParquetField.Form;
import tap.internal.avro.AvroOptions;
import tap.internal.avro.DatumDecoder;
import tap.internal.avro.TextColumn;
import tap.internal.avro.TrustedClasses;
import tap.internal.avro.ValueReaders;
import tap.internal.format.FieldBinding;
import tap.internal.type.ScalarCasts;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Resolves the fields of a file against a record type, by the rules that hold for Avro files. What
 * no row could satisfy throws a {@link TypeException} here. What only some cannot is a {@link
 * Misfit} when they are read.
 */
final class FieldReaders {
  private static final RecordType<?> ANY = RecordType.any();

  private final InputFile file;
  private final Footer footer;
  private final RecordType<?> recordType;
  private final ParquetOptions options;
  final RowSize rowSize;
  private final List<GroupReader> groups = new ArrayList<>();

  FieldReaders(InputFile file, Footer footer, RecordType<?> recordType, ParquetOptions options) {
    this.file = file;
    this.footer = footer;
    this.recordType = recordType;
    this.options = options;
    this.rowSize = new RowSize(options.avro().maxRecordBytes());
  }

  /** The reader of whole records. */
  FieldReader records() throws FormatException {
    try {
      return reader(footer.records(recordType), recordType);
    } catch (TypeException e) {
      throw new FormatException(file.path(), "", String.valueOf(e.getMessage()), e);
    } catch (RuntimeException | StackOverflowError e) {
      throw Footer.damaged(file.path(), "", "its schema is not valid", e);
    }
  }

  /** Reports the fields that the records read since the last call lacked. */
  void countMissing(ReadContext context) {
    for (GroupReader group : groups) {
      group.binding.countMissing(context, group.uncounted);
      group.uncounted = 0;
    }
  }

  private FieldReader reader(ParquetField field, RecordType<?> type) throws FormatException {
    return field.optional() && type.isNullable() ? lenient(field, type) : present(field, type);
  }

  private FieldReader lenient(ParquetField field, RecordType<?> type) throws FormatException {
    try {
      return present(field, type);
    } catch (TypeException e) {
      return new MismatchReader(type, present(field, ANY), String.valueOf(e.getMessage()));
    }
  }

  private FieldReader present(ParquetField field, RecordType<?> declared) throws FormatException {
    if (field.form() == Form.UNION) {
      List<FieldReader> members = new ArrayList<>();
      for (ParquetField member : field.children()) {
        members.add(lenient(member, declared));
      }
      return new UnionReader(field, declared, members);
    } else if (field.form() == Form.LEAF && field.leaf().encoded() != null) {
      return encoded(field, declared);
    } else if (field.form() == Form.LEAF
        && field.leaf().logical().id() == LogicalType.ALWAYS_NULL) {
      return leaf(field, declared, field.leaf().storedKind(), null);
    }
    RecordType<?> type = concrete(field, declared);
    return switch (field.form()) {
      case LEAF -> scalar(field, type);
      case GROUP -> group(field, type);
      default -> items(field, type);
    };
  }

  /** The type to build where the declared one leaves a choice. */
  private static RecordType<?> concrete(ParquetField field, RecordType<?> declared) {
    RecordType<?> type;
    if (declared.kind() == Kind.UNION) {
      type = ValueReaders.branch(ParquetSchemas.members(field).get(0), declared);
      if (type == null) {
        throw mismatch(field, declared);
      }
    } else if (declared.kind() != Kind.ANY) {
      return declared;
    } else if (field.form() == Form.LEAF) {
      Kind kind = field.leaf().kind();
      type = RecordType.ofScalar(kind == Kind.ENUM ? Kind.STRING : kind);
    } else if (field.form() == Form.GROUP) {
      type = RecordType.ofSchema(ParquetSchemas.members(field).get(0));
    } else {
      type =
          ParquetSchemas.hasTextKeys(field)
              ? RecordType.mapOf(RecordType.of(String.class), declared)
              : RecordType.listOf(declared);
    }
    return declared.isNullable() ? type.nullable() : type;
  }

  private FieldReader group(ParquetField group, RecordType<?> type) throws FormatException {
    if (type.kind() != Kind.RECORD) {
      throw mismatch(group, type);
    }
    FieldBinding binding = FieldBinding.of(type.nonNull(), group.childNames());
    GroupReader reader = new GroupReader(group, type, binding);
    groups.add(reader);
    for (int i = 0; i < group.children().size(); i++) {
      ParquetField child = group.children().get(i);
      Field target = binding.fieldOf(i);
      try {
        if (target != null) {
          reader.add(reader(child, target.type()), target);
        }
      } catch (TypeException e) {
        String problem = String.valueOf(e.getMessage());
        throw new TypeException(
            "field "
                + child.name()
                + (problem.startsWith("field ") ? "." + problem.substring(6) : ": " + problem),
            e);
      }
    }
    if (reader.readers.isEmpty() && !group.path().isEmpty()) {
      // Without any column, nothing would tell whether a nested group is null.
      reader.add(reader(group.item(), ANY), null);
    }
    return reader;
  }

  private FieldReader items(ParquetField list, RecordType<?> type) throws FormatException {
    ParquetField item = list.item();
    if (type.kind().hasElements()) {
      ParquetField element = list.form() == Form.MAP ? ParquetSchemas.entry(list) : item;
      return new ItemsReader(list, type, reader(element, type.element()), null, rowSize);
    }
    boolean entries =
        list.form() == Form.MAP
            || (!item.optional() && item.childNames().equals(List.of("key", "value")));
    if (type.kind() != Kind.MAP || !entries) {
      throw mismatch(list, type);
    }
    FieldReader keys = reader(item.children().get(0), type.mapKey());
    FieldReader values = reader(item.children().get(1), type.mapValue());
    return new ItemsReader(list, type, keys, values, rowSize);
  }

  private FieldReader scalar(ParquetField field, RecordType<?> type) {
    LeafColumn column = field.leaf();
    Kind own = column.kind();
    Kind wanted = type.kind();
    boolean text = column.stored().isBytes() && (column.scalar() != null || own == Kind.STRING);
    if (own == Kind.BYTES && wanted == Kind.RECORD && ParquetSchemas.isFixed(type)) {
      return leaf(field, type, own, bytes -> type.create(new @Nullable Object[] {bytes}));
    } else if (wanted == Kind.ENUM && (own == Kind.ENUM || own == Kind.STRING)) {
      return leaf(field, type, Kind.STRING, name -> ParquetSchemas.symbol(type, (String) name));
    } else if (wanted == own
        || (wanted == Kind.STRING && text && own != Kind.BYTES)
        || (wanted == Kind.LOCAL_DATE_TIME && column.stored() == PhysicalType.INT96)
        || (wanted == column.storedKind() && isStoredForm(column, own, text))) {
      return leaf(field, type, wanted, null);
    } else if (own == Kind.STRING && wanted.isScalar() && wanted != Kind.BYTES) {
      return leaf(field, type, own, value -> TextColumn.parse(type, (String) value));
    } else if (own != Kind.ENUM && ScalarCasts.canCast(own, wanted)) {
      return leaf(field, type, own, value -> ScalarCasts.cast(value, type));
    } else if (wanted == Kind.LONG && column.stored() == PhysicalType.INT32) {
      return leaf(field, type, wanted, null);
    }
    throw mismatch(field, type);
  }

  /** Whether a user may ask for the stored number of a time, or the stored bytes of a value. */
  private static boolean isStoredForm(LeafColumn column, Kind own, boolean text) {
    return column.stored().isBytes() ? !text || own == Kind.STRING : !own.isNumber();
  }

  /** A column of values in Avro's encoding, for what Parquet's own types cannot hold. */
  private FieldReader encoded(ParquetField field, RecordType<?> type) {
    AvroOptions avro = options.avro();
    for (String name : TrustedClasses.packagesOf(recordType)) {
      avro = avro.trusting(name);
    }
    DatumDecoder decoder;
    try {
      decoder = new DatumDecoder(file.path(), ParquetSchemas.members(field).get(0), type, avro);
    } catch (FormatException e) {
      throw new TypeException(e.reason(), e);
    }
    return leaf(
        field,
        type,
        Kind.BYTES,
        value -> {
          byte[] bytes = (byte[]) value;
          try {
            decoder.reset(bytes, bytes.length);
            decoder.decode(() -> "", ReadContext.STRICT);
          } catch (FormatException e) {
            throw new TypeException(e.reason(), e);
          }
          return requireNonNull(decoder.value());
        });
  }

  private FieldReader leaf(
      ParquetField field, RecordType<?> type, Kind kind, LeafReader.@Nullable Conversion convert) {
    ChunkReader chunk = new ChunkReader(file, footer, field.leaf(), options.maxPageBytes());
    return new LeafReader(field, type, chunk, kind, convert, rowSize);
  }

  private static TypeException mismatch(ParquetField field, RecordType<?> type) {
    return ValueReaders.cannotRead(ParquetSchemas.members(field).get(0), type);
  }
}
