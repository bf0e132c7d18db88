package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.TapException;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/** Steps that pick fields by name. */
final class Projections {
  private Projections() {}

  static <T> Relation<Row> toRows(Relation<T> input, String fields) {
    List<KeyPart<T>> parts = Declared.key("project", Key.<T>fields(fields), input.type()).parts();
    List<String> names = new ArrayList<>();
    List<RecordType<?>> types = new ArrayList<>();
    for (KeyPart<T> part : parts) {
      String name = lastName(part);
      boolean shared = parts.stream().filter(other -> lastName(other).equals(name)).count() > 1;
      names.add(shared ? part.name().replace('.', '_') : name);
      types.add(part.type());
    }
    RecordType<Row> rows = Declared.checked("project", () -> RecordType.tuple(names, types));
    return pick(input, "project " + String.join(", ", names), parts, rows);
  }

  private static String lastName(KeyPart<?> part) {
    String name = part.name();
    return part.topLevelField().isPresent() ? name : name.substring(name.lastIndexOf('.') + 1);
  }

  static <T, O> Relation<O> byName(Relation<T> input, RecordType<O> result) {
    String step = "project to " + Declared.label(result);
    if (result.kind() != Kind.RECORD) {
      throw TapException.declaration(step + ": it has no fields. Use map");
    }
    return pick(
        input, step, fieldsOf(step, result, input.type()).bind(input.type()).parts(), result);
  }

  /** The input's fields that have the names, and the types, of those of a result. */
  static <T> Key<T, ?> fieldsOf(String step, RecordType<?> result, RecordType<T> input) {
    Key<T, ?> key = Key.none();
    for (Field field : result.fields()) {
      KeyPart<T> part =
          Declared.checked(step, () -> Key.<T>field(field.name()).bind(input)).parts().get(0);
      if (!part.type().nullable().equals(field.type().nullable())) {
        throw TapException.declaration(
            "%s: %s is %s in %s, but %s in %s. Use map to convert it"
                .formatted(step, field.name(), part.type(), input, field.type(), result));
      }
      key = key.then(Key.field(field.name()));
    }
    return key;
  }

  /** Records whose fields are the values of the parts. */
  static <T, O> Relation<O> pick(
      Relation<T> input, String name, List<KeyPart<T>> parts, RecordType<O> result) {
    return input.then(
        name, result, (origin, node) -> new RelNode.Project(origin, node, result, parts));
  }

  /** A key's part as a function: the user's own, if it is one. */
  static <T> KeyFunction<T, ?> getter(KeyPart<T> part) {
    return part.function().orElse(new Getter<>(part));
  }

  /** A field, or the whole record, as a function. */
  record Getter<T>(KeyPart<T> part) implements KeyFunction<T, Object> {
    @Override
    public Object apply(T record) {
      return Erased.cast(part.get(record));
    }
  }
}
