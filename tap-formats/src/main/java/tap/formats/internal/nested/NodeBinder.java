package tap.formats.internal.nested;

import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.formats.internal.nested.NestedValue.Form;
import tap.internal.format.BadValue;
import tap.internal.format.FieldBinding;
import tap.internal.format.FieldDefaults;
import tap.internal.format.FieldNames;
import tap.internal.format.FolderContext;
import tap.internal.format.NumberParser;
import tap.internal.format.ScalarParser;
import tap.internal.format.Spelling;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Gives a parsed JSON or EDN value its type. Used by one thread. */
public final class NodeBinder {

  private final ScalarParser scalars;

  private final ScalarParser texts;
  private final @Nullable FileKeys file;
  private final @Nullable FolderContext folders;
  private final boolean json;
  private final List<String> nullTexts;
  private final Pushdown pushdown;
  private final IdentityHashMap<RecordType<?>, Fields> records = new IdentityHashMap<>();

  /** What is kept for each record type. */
  private static final class Fields {
    final RecordType<?> type;
    final KeyBindings bindings;
    final FieldDefaults defaults;

    /** For each field, how many objects lacked it. */
    final long[] missing;

    Fields(RecordType<?> type, FieldNames.Veto veto) {
      this.type = type;
      this.bindings = new KeyBindings(type, veto);
      this.defaults = new FieldDefaults(type);
      this.missing = new long[type.fields().size()];
    }
  }

  /** A binder for values that each stand by themselves, as in the cells of a table. */
  public NodeBinder(Spelling spelling) {
    this(spelling, List.of(), null, ReadContext.STRICT, false);
  }

  /** A binder for the records of a file. */
  public NodeBinder(
      Spelling spelling,
      List<String> nullTexts,
      @Nullable FileKeys file,
      ReadContext context,
      boolean json) {
    this.scalars = new ScalarParser(spelling.withoutMarks());
    this.texts = spelling.thousandsMark() == 0 ? scalars : new ScalarParser(spelling);
    this.file = file;
    this.folders = context instanceof FolderContext given ? given : null;
    this.json = json;
    this.nullTexts = nullTexts;
    this.pushdown = context.pushdown();
  }

  /**
   * Binds a whole record. Unlike an inner object, it must have one of the fields, if it has any
   * key.
   */
  public @Nullable Object bindRecord(RecordType<?> type, NestedValue node) throws BadValue {
    return type.kind() == Kind.RECORD && node instanceof NestedValue.Entries
        ? record(type, node, true)
        : bind(type, node);
  }

  /** Reports the fields that the objects bound since the last call lacked. */
  public void countMissing(ReadContext context) {
    for (Fields fields : records.values()) {
      for (Field field : fields.type.fields()) {
        FieldBinding.countMissing(context, fields.type, field, fields.missing[field.index()]);
      }
      Arrays.fill(fields.missing, 0);
    }
  }

  /** A JSON pointer to the first array of objects in a document, if it has one near its top. */
  static @Nullable String pointerToRecords(NestedValue node, int depth) {
    if (node instanceof NestedValue.Items items) {
      return !items.items().isEmpty() && items.items().get(0) instanceof NestedValue.Entries
          ? ""
          : null;
    }
    if (node instanceof NestedValue.Entries entries && depth < 4) {
      for (int i = 0; i < entries.keys().size(); i++) {
        String rest = pointerToRecords(entries.values().get(i), depth + 1);
        if (rest != null && entries.keys().get(i) instanceof NestedValue.Scalar key) {
          return "/" + key.text().replace("~", "~0").replace("/", "~1") + rest;
        }
      }
    }
    return null;
  }

  static String pointerAdvice(@Nullable String pointer) {
    return "If the records are in an array inside the document, point to it, as with arrayAt("
        + FormatException.quote(pointer == null ? "/data" : pointer)
        + ")";
  }

  private @Nullable Object bind(RecordType<?> type, NestedValue node) throws BadValue {
    if (node instanceof NestedValue.Scalar scalar
        && (scalar.form() == Form.NULL || standsForNull(scalar, type))) {
      BadValue.checkNullable(type);
      return null;
    }
    return switch (type.kind()) {
      case RECORD -> record(type, node, false);
      case LIST, SET, ARRAY -> type.collect(items(type.element(), node));
      case MAP -> entries(type.mapKey(), type.mapValue(), node, type.newMap());
      case UNION -> union(type, node);
      case ANY -> any(node);
      default -> scalar(type, node);
    };
  }

  /** A record from its values. A constructor that refuses them makes the record a bad one. */
  public static <T> T create(RecordType<T> type, @Nullable Object[] values) throws BadValue {
    try {
      return type.create(values);
    } catch (TypeException e) {
      throw new BadValue(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      throw new BadValue("the constructor of " + type + " threw " + e);
    }
  }

  /** As in a table, an empty string is no number or date, so in such a field it is null. */
  private boolean standsForNull(NestedValue.Scalar scalar, RecordType<?> type) {
    Kind kind = type.kind();
    return kind != Kind.STRING
        && scalar.form() == Form.TEXT
        && kind != Kind.BYTES
        && kind != Kind.ANY
        && kind != Kind.UNION
        && type.isNullable()
        && (scalar.text().isEmpty() || nullTexts.contains(scalar.text()));
  }

  private Object scalar(RecordType<?> type, NestedValue node) throws BadValue {
    if (!(node instanceof NestedValue.Scalar scalar)
        || (type.kind() == Kind.BYTES && scalar.form() != Form.TEXT)) {
      throw mismatch(node, type.toString());
    }
    return (scalar.form() == Form.TEXT ? texts : scalars).read(type, scalar.text());
  }

  private Object record(RecordType<?> type, NestedValue node, boolean top) throws BadValue {
    if (!(node instanceof NestedValue.Entries entries)) {
      throw mismatch(node, "an object with the fields of " + type);
    }
    Fields fields = records.get(type);
    if (fields == null) {
      fields = new Fields(type, file == null ? FieldNames.Veto.NONE : file.veto(type));
      records.put(type, fields);
    }
    KeyBindings.Binding binding = fields.bindings.of(entries.keys());
    if (top && binding.match().bound() == 0) {
      refuseUnrelated(type, binding.keys(), node);
    }
    int[] indexes = binding.positions();
    @Nullable Object[] values = new Object[type.fields().size()];
    for (Field field : type.fields()) {
      int index = indexes[field.index()];
      try {
        if (index != FieldNames.ABSENT) {
          NestedValue value = entries.values().get(index);
          boolean skip = top && !pushdown.needs(field) && alwaysFits(field.type(), value);
          values[field.index()] = skip ? null : bind(field.type(), value);
        } else {
          values[field.index()] = withoutKey(fields, field, top);
        }
      } catch (BadValue bad) {
        throw bad.within(field.name());
      }
    }
    return create(type, values);
  }

  /** Whether a value is plainly valid, so that leaving its field null hides no error. */
  private static boolean alwaysFits(RecordType<?> type, NestedValue node) {
    if (!type.isNullable() || !(node instanceof NestedValue.Scalar scalar)) {
      return false;
    }
    return type.kind() == Kind.STRING
        || (type.kind() == Kind.DECIMAL
            && scalar.form() == Form.NUMBER
            && scalar.text().length() < 12
            && NumberParser.isPlain(scalar.text()));
  }

  private void refuseUnrelated(RecordType<?> type, List<String> keys, NestedValue node)
      throws BadValue {
    // A key that the rest of the file shows to be another still marks a record of this kind.
    if (!keys.isEmpty()
        && !type.fields().isEmpty()
        && FieldNames.of(type, keys, FieldNames.Fit.UNQUALIFIED, FieldNames.Veto.NONE).bound()
            == 0) {
      String pointer = json ? pointerToRecords(node, 0) : null;
      throw new BadValue(
          "none of the keys "
              + FieldNames.list(keys)
              + " is a field of "
              + type
              + ", which has "
              + FieldNames.list(type.fields().stream().map(Field::storedName).toList())
              + (pointer == null ? "" : ". " + pointerAdvice(pointer)));
    }
  }

  private @Nullable Object withoutKey(Fields fields, Field field, boolean top) throws BadValue {
    if (top && folders != null && folders.hasFolderValue(field)) {
      try {
        return folders.folderValue(field);
      } catch (FormatException unreadable) {
        throw new UncheckedIOException(unreadable);
      }
    }
    if (!field.type().isNullable() && !fields.defaults.has(field)) {
      throw new BadValue(
          "the key is missing, but this "
              + field.type().kind().label()
              + " cannot be null and has no default");
    }
    fields.missing[field.index()]++;
    return fields.defaults.value(field);
  }

  private List<@Nullable Object> items(RecordType<?> element, NestedValue node) throws BadValue {
    if (!(node instanceof NestedValue.Items items)) {
      throw mismatch(node, "a list");
    }
    List<@Nullable Object> values = new ArrayList<>(items.items().size());
    for (NestedValue item : items.items()) {
      try {
        values.add(bind(element, item));
      } catch (BadValue bad) {
        throw bad.within("[" + values.size() + "]");
      }
    }
    return values;
  }

  private Object entries(
      RecordType<?> keyType,
      RecordType<?> valueType,
      NestedValue node,
      Map<@Nullable Object, @Nullable Object> map)
      throws BadValue {
    NestedValue.Entries entries =
        node instanceof NestedValue.Entries given ? given : fromPairs(node);
    for (int i = 0; i < entries.keys().size(); i++) {
      NestedValue key = entries.keys().get(i);
      try {
        // Tap writes a map's numeric keys as text, and with no marks.
        Object boundKey =
            keyType.kind().isNumber()
                    && key instanceof NestedValue.Scalar number
                    && number.form() == Form.TEXT
                ? scalars.read(keyType, number.text())
                : bind(keyType, key);
        if (boundKey == null) {
          throw BadValue.nullKey();
        }
        map.put(boundKey, bind(valueType, entries.values().get(i)));
        if (map.size() == i) {
          throw new BadValue("the key occurs twice");
        }
      } catch (BadValue bad) {
        throw bad.within(
            "["
                + (key instanceof NestedValue.Scalar name ? FormatException.quote(name.text()) : i)
                + "]");
      }
    }
    return map;
  }

  /** JSON has a map whose keys are not scalars as {@code [[key, value], ...]}. */
  private static NestedValue.Entries fromPairs(NestedValue node) throws BadValue {
    if (!(node instanceof NestedValue.Items pairs)) {
      throw mismatch(node, "a map");
    }
    NestedValue.Entries entries = new NestedValue.Entries(new ArrayList<>(), new ArrayList<>());
    for (NestedValue item : pairs.items()) {
      if (!(item instanceof NestedValue.Items pair) || pair.items().size() != 2) {
        throw mismatch(node, "a map");
      }
      entries.keys().add(pair.items().get(0));
      entries.values().add(pair.items().get(1));
    }
    return entries;
  }

  private @Nullable Object union(RecordType<?> type, NestedValue node) throws BadValue {
    if (node instanceof NestedValue.Entries wrapped) {
      RecordType<?> named = Unions.wrappedBranch(type, wrapped);
      if (named != null) {
        return bind(named, wrapped.values().get(0));
      }
    }
    List<RecordType<?>> alike = new ArrayList<>();
    for (RecordType<?> branch : type.branches()) {
      if (Unions.look(branch) == Unions.look(node)) {
        alike.add(branch);
      }
    }
    if (alike.size() != 1) {
      List<String> labels =
          type.branches().stream().map(branch -> Unions.label(type, branch)).toList();
      throw mismatch(node, "an object whose one key is one of " + FieldNames.list(labels));
    }
    return bind(alike.get(0), node);
  }

  private Object any(NestedValue node) throws BadValue {
    RecordType<Object> any = RecordType.any();
    if (node instanceof NestedValue.Items items) {
      return items.isSet() ? new LinkedHashSet<>(items(any, node)) : items(any, node);
    }
    if (!(node instanceof NestedValue.Scalar scalar)) {
      return entries(any, any, node, new LinkedHashMap<>());
    }
    return scalars.read(RecordType.of(classOf(scalar)), scalar.text());
  }

  /** The plainest class that holds a scalar exactly. */
  static Class<?> classOf(NestedValue.Scalar scalar) {
    String text = scalar.text();
    return switch (scalar.form()) {
      case BOOLEAN -> Boolean.class;
      case INSTANT -> Instant.class;
      case UUID -> UUID.class;
      case DECIMAL -> BigDecimal.class;
      case NUMBER -> {
        if (NumberParser.isWhole(text)) {
          boolean small =
              text.length() < 19
                  || (text.length() < 21 && new BigInteger(text).bitLength() < Long.SIZE);
          yield small ? Long.class : BigInteger.class;
        }
        yield NumberParser.fitsDouble(text) ? Double.class : BigDecimal.class;
      }
      default -> String.class;
    };
  }

  private static BadValue mismatch(NestedValue node, String expected) {
    return node instanceof NestedValue.Scalar scalar
        ? new BadValue(scalar.text(), "is not " + expected)
        : new BadValue(
            "found "
                + (node instanceof NestedValue.Items ? "a list" : "an object")
                + " in place of "
                + expected);
  }
}
