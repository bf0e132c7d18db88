package tap.relational;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Shuffles several relations together. A record travels in a row of its side's number and one
 * column for each side, of which only its own is set.
 */
final class Tagged {
  private Tagged() {}

  /** Makes a phase read one side. */
  static <T> void read(
      Phase phase, Pipe<T> pipe, List<Side<?>> all, int index, boolean keepsNullKeys) {
    Side<T> side = Erased.cast(all.get(index));
    int sides = all.size();
    MapFunction<T, Row> tag =
        (record, out) -> {
          if (keepsNullKeys || !side.matchesNothing(record)) {
            @Nullable Object[] columns = new Object[sides + 1];
            columns[0] = index;
            columns[index + 1] = record;
            out.write(Row.of(columns));
          }
        };
    phase.reads(pipe, tag);
  }

  /** Makes a phase group what it has read. */
  static Phase group(Phase phase, List<Side<?>> sides) {
    List<String> names = new ArrayList<>(List.of("side"));
    List<RecordType<?>> types = new ArrayList<>(List.of(RecordType.of(Integer.class)));
    for (Side<?> side : sides) {
      names.add("side" + names.size());
      types.add(side.type());
    }
    return phase.shuffles(RecordType.tuple(names, types)).groupBy(commonKey(sides));
  }

  /** The key that gives, for each row, the key of its own side. */
  static Key<Row, ?> commonKey(List<Side<?>> sides) {
    Key<Row, ?> key = Key.none();
    for (int i = 0; i < sides.get(0).bound().parts().size(); i++) {
      key = key.then(commonPart(sides, i));
    }
    return key;
  }

  /** The order that puts one side after another. */
  static Key<Row, ?> bySide() {
    return Key.field("side");
  }

  /** An order of the rows of one side, in which all other rows are equal. */
  static Key<Row, ?> within(int side, BoundKey<?, ?> order) {
    Key<Row, ?> key = Key.none();
    for (KeyPart<?> part : order.parts()) {
      Key<Row, ?> value =
          Key.of(new OwnPart(side, Erased.cast(part)), part.type().nullable().erased());
      key = key.then(value.orderedAs(part));
    }
    return key;
  }

  private record OwnPart(int side, KeyPart<Object> part) implements KeyFunction<Row, Object> {
    @Override
    public Object apply(Row row) {
      return Erased.cast(Tagged.side(row) == side ? part.get(Erased.cast(record(row))) : null);
    }
  }

  static int side(Row row) {
    return Erased.<Integer>cast(row.get(0));
  }

  static @Nullable Object record(Row row) {
    return row.get(side(row) + 1);
  }

  /** One part of the key, in a type that holds that part of every side. */
  private static Key<Row, ?> commonPart(List<Side<?>> sides, int index) {
    List<KeyPart<Object>> parts = new ArrayList<>();
    boolean same = true;
    boolean enums = true;
    for (Side<?> side : sides) {
      KeyPart<Object> part = Erased.cast(side.bound().parts().get(index));
      parts.add(part);
      same &= part.type().nullable().equals(parts.get(0).type().nullable());
      enums &= part.type().kind() == Kind.ENUM;
    }
    if (enums) {
      // An Avro enum and a Java enum with the same symbols are equal by position.
      return Key.of(new Part(parts, true), RecordType.of(Integer.class).erased());
    }
    return Key.of(new Part(parts, false), same ? parts.get(0).type().erased() : RecordType.any());
  }

  private record Part(List<KeyPart<Object>> bySide, boolean ordinal)
      implements KeyFunction<Row, Object> {
    @Override
    public Object apply(Row row) {
      KeyPart<Object> part = bySide.get(side(row));
      Object value = part.get(Erased.cast(record(row)));
      return ordinal && value != null ? part.type().symbolIndex(value) : Erased.cast(value);
    }
  }
}
