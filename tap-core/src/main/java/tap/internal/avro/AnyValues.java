package tap.internal.avro;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.TypeNames;
import tap.internal.type.ScalarCasts;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.StoredValue;

/**
 * Values under {@link RecordType#any}. Avro's primitives are members of the union. Anything else is
 * a {@code tap.Value} with a type and parts:
 *
 * <pre>
 * decimal, instant, ..., or an enum's class   its text
 * list, set, row, or a collection's class     the elements
 * map, or a map's class                       key, value, key, value, ...
 * a record's class                            name, value, name, value, ...
 * a generic record's schema                   its Avro bytes
 * </pre>
 */
final class AnyValues {
  private static final List<Class<?>> MEMBERS =
      List.of(
          Void.class,
          Boolean.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class,
          byte[].class);
  private static final int VALUE = MEMBERS.size();
  private static final String ROW = "row";
  private static final Map<String, RecordType<?>> LABELLED = labelled();

  private AnyValues() {}

  private static Map<String, RecordType<?>> labelled() {
    Map<String, RecordType<?>> types = new HashMap<>();
    for (Kind kind : Kind.values()) {
      if (kind.isScalar() && kind != Kind.ENUM) {
        types.put(kind.label(), RecordType.ofScalar(kind));
      }
    }
    for (Class<?> container : List.of(List.class, Set.class, Map.class)) {
      types.put(RecordType.of(container).kind().label(), RecordType.of(container));
    }
    return types;
  }

  static void write(@Nullable Object any, Output out) {
    if (any == null) {
      out.writeLong(0);
      return;
    }
    Object value = Values.plain(any);
    int member = MEMBERS.indexOf(value.getClass());
    out.writeLong(member < 0 ? VALUE : member);
    switch (member) {
      case 1 -> out.bytes.writeBoolean((Boolean) value);
      case 2, 3 -> out.writeLong(((Number) value).longValue());
      case 4 -> out.writeFloat((Float) value);
      case 5 -> out.writeDouble((Double) value);
      case 6 -> out.writeString((String) value);
      case 7 -> out.writeBytes((byte[]) value);
      default -> writeValue(Values.typeOf(value), value, out);
    }
  }

  private static void writeValue(RecordType<?> type, Object value, Output out) {
    out.enter();
    out.writeString(value instanceof StoredValue stored ? stored.type() : name(type));
    Collection<?> parts =
        value instanceof StoredValue stored ? stored.parts() : parts(type, value, out);
    if (!parts.isEmpty()) {
      out.writeLong(parts.size());
      for (Object part : parts) {
        write(part, out);
      }
    }
    out.writeLong(0);
    out.leave();
  }

  private static String name(RecordType<?> type) {
    String label = type.kind().label();
    return type.javaClass() == Row.class
        ? ROW
        : type.equals(LABELLED.get(label)) ? label : TypeNames.of(type);
  }

  private static Collection<?> parts(RecordType<?> type, Object value, Output out) {
    if (type.kind().isScalar()) {
      return List.of(type.format(value));
    } else if (type.kind().hasElements()) {
      return type.elements(value);
    } else if (value instanceof Row row) {
      return row.toList();
    } else if (type.javaClass() == GenericRecord.class) {
      Output nested = out.nested();
      ValueWriters.of(type, type.schema()).write(value, nested);
      return List.of(nested.bytes.toByteArray());
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, each) -> parts.addAll(Arrays.asList(key, each)));
    }
    for (Field field : type.storedFields()) {
      parts.addAll(Arrays.asList(field.name(), field.get(value)));
    }
    return parts;
  }

  /** The value that a {@code tap.Value} stands for. */
  static Object value(
      String name, List<@Nullable Object> parts, boolean buildsClasses, BlockInput in)
      throws IOException {
    if (!name.equals(ROW) && !LABELLED.containsKey(name) && !name.startsWith("{")) {
      if (!buildsClasses) {
        return new StoredValue(name, parts);
      }
      in.trusted.check(name);
    }
    if (name.equals(ROW)) {
      return Row.copyOf(parts);
    }
    RecordType<?> type = LABELLED.containsKey(name) ? LABELLED.get(name) : TypeNames.resolve(name);
    if (type.kind().isScalar()) {
      return type.parse(String.valueOf(parts.get(0)));
    } else if (type.javaClass() == GenericRecord.class) {
      return requireNonNull(
          new ValueReaders()
              .ofFile(type.schema(), type)
              .read(in.nested((byte[]) requireNonNull(parts.get(0)))));
    } else if (type.kind().hasElements()) {
      return requireNonNull(conform(parts, type));
    }
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i += 2) {
      entries.put(parts.get(i), parts.get(i + 1));
    }
    if (type.kind() == Kind.MAP) {
      return requireNonNull(conform(entries, type));
    }
    return type.create(
        type.storedFields().stream()
            .map(field -> conform(entries.get(field.name()), field.type()))
            .toArray());
  }

  /** Gives the collections in a value the classes that their fields declare. */
  private static @Nullable Object conform(@Nullable Object value, RecordType<?> type) {
    if (value == null) {
      return null;
    }
    if (type.kind().hasElements()) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element : Values.typeOf(value).elements(value)) {
        elements.add(conform(element, type.element()));
      }
      return type.collect(elements);
    }
    if (type.kind() == Kind.MAP) {
      Map<@Nullable Object, @Nullable Object> map = type.newMap();
      ((Map<?, ?>) value)
          .forEach(
              (key, each) -> map.put(conform(key, type.mapKey()), conform(each, type.mapValue())));
      return map;
    }
    return type.kind().isScalar() ? ScalarCasts.cast(value, type) : value;
  }
}
