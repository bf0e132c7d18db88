package tap.internal.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Projection;
import tap.internal.type.StructType;
import tap.internal.type.Values;
import tap.internal.type.avro.AvroNames;
import tap.internal.type.avro.AvroScalars;
import tap.internal.type.avro.AvroUnion;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Matches the fields that a file has with those of a record type, by Avro's resolution rules: by
 * name or alias, with extra fields ignored and missing ones given their default. A name that
 * differs only in case and underscores matches too, so {@code doc_id} fills {@code docId}. The
 * default of a POJO's field is what its initialiser gives it.
 */
public final class FieldBinding {
  private static final Set<Object> ZEROS =
      Set.of(false, (byte) 0, (short) 0, (char) 0, 0, 0L, 0f, 0d);

  private final RecordType<?> type;

  /** The type as the user declared it, of which {@code type} may be only some fields. */
  private final RecordType<?> owner;

  private final @Nullable Field[] targets;
  private final Map<Field, Object> defaults = new HashMap<>();

  /** The missing fields that a new POJO fills, each with that field of the owner. */
  private final Map<Field, Field> initialised = new HashMap<>();

  private FieldBinding(RecordType<?> type, List<String> names) {
    this.type = type;
    this.owner =
        type instanceof StructType<?> struct && struct.model() instanceof Projection part
            ? part.whole()
            : type;
    this.targets = new Field[names.size()];
    Schema schema = type.nonNull().schema();
    if (schema.getType() != Schema.Type.RECORD) {
      throw new TypeException("the file's record cannot be read as " + type);
    }
    List<Schema.Field> declared = schema.getFields();
    List<Field> missing =
        match(
            type.storedFields(),
            names,
            UnaryOperator.identity(),
            field -> List.of(field.name(), AvroNames.original(declared.get(field.index()))));
    missing =
        match(
            missing,
            names,
            UnaryOperator.identity(),
            field -> declared.get(field.index()).aliases());
    missing = match(missing, names, FieldBinding::loose, field -> List.of(field.name()));
    if (!names.isEmpty()
        && !missing.isEmpty()
        && missing.size() == declared.size()
        && owner.javaClass() != GenericRecord.class) {
      throw new TypeException(
          "the file has none of the fields of "
              + type
              + ". Its fields: "
              + String.join(", ", names));
    }
    for (Field field : missing) {
      addDefault(field, declared.get(field.index()), names);
    }
  }

  /**
   * The binding of a file's fields, in their order.
   *
   * @throws TypeException if the file lacks a field that has no default
   */
  public static FieldBinding of(RecordType<?> type, List<String> names) {
    return new FieldBinding(type, names);
  }

  /** Binds the fields whose spellings match a free name, and returns the others. */
  private List<Field> match(
      List<Field> fields,
      List<String> names,
      UnaryOperator<String> fold,
      Function<Field, Collection<String>> spellings) {
    Map<String, Integer> free = new HashMap<>();
    for (int i = 0; i < targets.length && !fields.isEmpty(); i++) {
      if (targets[i] == null) {
        free.merge(fold.apply(names.get(i)), i, (first, second) -> -1);
      }
    }
    List<Field> missing = new ArrayList<>();
    for (Field field : fields) {
      Integer position =
          spellings.apply(field).stream()
              .map(fold)
              .filter(free::containsKey)
              .findFirst()
              .map(free::remove)
              .orElse(null);
      if (position == null) {
        missing.add(field);
      } else if (position < 0) {
        throw new TypeException(
            "the file has several fields that could be "
                + type
                + "."
                + field.name()
                + ". Spell it as the file does: "
                + String.join(", ", names));
      } else {
        targets[position] = field;
      }
    }
    return missing;
  }

  /** A name without what its spellings differ in: letter case, underscores, hyphens and spaces. */
  public static String loose(String name) {
    return name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
  }

  private void addDefault(Field field, Schema.Field declared, List<String> names) {
    Object value =
        declared.hasDefaultValue()
            ? toJava(GenericData.get().getDefaultValue(declared), declared.schema(), field.type())
            : null;
    if (value != null) {
      defaults.put(field, value);
    } else if (isInitialised(field)) {
      initialised.put(field, owner.field(field.name()).orElseThrow());
    } else if (!declared.hasDefaultValue()) {
      throw new TypeException(
          "the file has no field "
              + field.name()
              + ", and "
              + type
              + "."
              + field.name()
              + " has no default. "
              + advice()
              + ". The file's fields: "
              + String.join(", ", names));
    }
  }

  /** A zero is what a field without an initialiser has too, so it is not taken for a default. */
  private boolean isInitialised(Field field) {
    if (!owner.isPlainClass() || !owner.isMutable()) {
      return false;
    }
    Object value = owner.field(field.name()).orElseThrow().get(owner.newInstance());
    return field.type().isNullable() ? value != null : !ZEROS.contains(value);
  }

  private String advice() {
    if (!owner.isPlainClass()) {
      return "Give it one in the schema";
    }
    return "Declare it with a class such as Long in place of long, "
        + (owner.isMutable() ? "give it an initialiser other than zero or false, " : "")
        + "or annotate it with @AvroDefault";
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
        : AvroScalars.of(schema).toJava(plain);
  }

  /** The field that the file's field at a position fills; null if it is to be skipped. */
  public @Nullable Field fieldOf(int position) {
    return targets[position];
  }

  /** A new array for {@link RecordType#create}, holding the defaults of the missing fields. */
  public @Nullable Object[] newValues() {
    @Nullable Object[] values = new Object[type.storedFields().size()];
    if (!defaults.isEmpty()) {
      defaults.forEach((field, value) -> values[field.index()] = field.type().erased().copy(value));
    }
    if (!initialised.isEmpty()) {
      Object fresh = owner.newInstance();
      initialised.forEach((field, own) -> values[field.index()] = own.get(fresh));
    }
    return values;
  }
}
