package tap.relational;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TapException;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/** Steps that pick fields by name. */
final class Projection {
  private Projection() {}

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
    List<KeyPart<T>> parts = new ArrayList<>();
    for (Field field : result.fields()) {
      KeyPart<T> part =
          Declared.checked(step, () -> Key.<T>field(field.name()).bind(input.type()))
              .parts()
              .get(0);
      if (!part.type().nullable().equals(field.type().nullable())) {
        throw TapException.declaration(
            "%s: %s is %s in %s, but %s in %s. Use map to convert it"
                .formatted(step, field.name(), part.type(), input.type(), field.type(), result));
      }
      parts.add(part);
    }
    return pick(input, step, parts, result);
  }

  /** Records whose fields are the values of the parts. */
  private static <T, O> Relation<O> pick(
      Relation<T> input, String name, List<KeyPart<T>> parts, RecordType<O> result) {
    return input.each(
        name,
        result,
        (record, out) -> {
          @Nullable Object[] values = new Object[parts.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = parts.get(i).get(record);
          }
          out.write(result.create(values));
        });
  }
}
