package tap.formats.internal.nested;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.nested.ValueNode.Form;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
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

  private final KeyBindings bindings = new KeyBindings();

  public NodeBinder(Spelling spelling) {
    this.scalars = new ScalarParser(spelling.withoutMarks());
  }

  public @Nullable Object bind(RecordType<?> type, ValueNode node) throws BadValue {
    if (node instanceof ValueNode.Scalar scalar && scalar.form() == Form.NULL) {
      BadValue.checkNullable(type);
      return null;
    }
    return switch (type.kind()) {
      case RECORD -> record(type, node);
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

  private Object scalar(RecordType<?> type, ValueNode node) throws BadValue {
    if (!(node instanceof ValueNode.Scalar scalar)
        || (type.kind() == Kind.BYTES && scalar.form() != Form.TEXT)) {
      throw mismatch(node, type.toString());
    }
    return scalars.read(type, scalar.text());
  }

  private Object record(RecordType<?> type, ValueNode node) throws BadValue {
    if (!(node instanceof ValueNode.Entries entries)) {
      throw mismatch(node, "an object with the fields of " + type);
    }
    int[] indexes = bindings.of(type, entries.keys());
    @Nullable Object[] values = new Object[indexes.length];
    for (Field field : type.fields()) {
      int index = indexes[field.index()];
      try {
        if (index != FieldNames.ABSENT) {
          values[field.index()] = bind(field.type(), entries.values().get(index));
        } else if (!field.type().isNullable()) {
          throw new BadValue(
              "the key is missing, but this " + field.type().kind().label() + " cannot be null");
        }
      } catch (BadValue bad) {
        throw bad.within(field.name());
      }
    }
    return create(type, values);
  }

  private List<@Nullable Object> items(RecordType<?> element, ValueNode node) throws BadValue {
    if (!(node instanceof ValueNode.Items items)) {
      throw mismatch(node, "a list");
    }
    List<@Nullable Object> values = new ArrayList<>(items.items().size());
    for (ValueNode item : items.items()) {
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
      ValueNode node,
      Map<@Nullable Object, @Nullable Object> map)
      throws BadValue {
    ValueNode.Entries entries = node instanceof ValueNode.Entries given ? given : fromPairs(node);
    for (int i = 0; i < entries.keys().size(); i++) {
      ValueNode key = entries.keys().get(i);
      try {
        Object boundKey = bind(keyType, key);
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
                + (key instanceof ValueNode.Scalar name ? FormatException.quote(name.text()) : i)
                + "]");
      }
    }
    return map;
  }

  /** JSON has a map whose keys are not scalars as {@code [[key, value], ...]}. */
  private static ValueNode.Entries fromPairs(ValueNode node) throws BadValue {
    if (!(node instanceof ValueNode.Items pairs)) {
      throw mismatch(node, "a map");
    }
    ValueNode.Entries entries = new ValueNode.Entries(new ArrayList<>(), new ArrayList<>());
    for (ValueNode item : pairs.items()) {
      if (!(item instanceof ValueNode.Items pair) || pair.items().size() != 2) {
        throw mismatch(node, "a map");
      }
      entries.keys().add(pair.items().get(0));
      entries.values().add(pair.items().get(1));
    }
    return entries;
  }

  private @Nullable Object union(RecordType<?> type, ValueNode node) throws BadValue {
    List<RecordType<?>> alike = new ArrayList<>();
    for (RecordType<?> branch : type.branches()) {
      if (node instanceof ValueNode.Entries wrapped
          && wrapped
              .keys()
              .equals(List.of(new ValueNode.Scalar(Form.TEXT, Unions.label(type, branch))))) {
        return bind(branch, wrapped.values().get(0));
      }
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

  private Object any(ValueNode node) throws BadValue {
    RecordType<Object> any = RecordType.any();
    if (node instanceof ValueNode.Items items) {
      return items.isSet() ? new LinkedHashSet<>(items(any, node)) : items(any, node);
    }
    if (!(node instanceof ValueNode.Scalar scalar)) {
      return entries(any, any, node, new LinkedHashMap<>());
    }
    return scalars.read(RecordType.of(classOf(scalar)), scalar.text());
  }

  /** The plainest class that holds a scalar exactly. */
  static Class<?> classOf(ValueNode.Scalar scalar) {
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

  private static BadValue mismatch(ValueNode node, String expected) {
    return node instanceof ValueNode.Scalar scalar
        ? new BadValue(scalar.text(), "is not " + expected)
        : new BadValue(
            "found "
                + (node instanceof ValueNode.Items ? "a list" : "an object")
                + " in place of "
                + expected);
  }
}
