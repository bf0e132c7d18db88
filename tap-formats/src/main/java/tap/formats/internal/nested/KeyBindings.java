package tap.formats.internal.nested;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.type.Field;
import tap.type.RecordType;

/** Matches the keys of JSON objects and EDN maps with fields, once for each list of keys. */
final class KeyBindings {
  private static final int MOST_BINDINGS = 256;

  /** For each record type and list of keys seen lately, where each field's value is. */
  private final IdentityHashMap<RecordType<?>, Map<List<String>, int[]>> bindings =
      new IdentityHashMap<>();

  /** For each field, the index of its key, or {@link FieldNames#ABSENT}. */
  int[] of(RecordType<?> type, List<ValueNode> keys) throws BadValue {
    List<String> names = new ArrayList<>(keys.size());
    for (ValueNode key : keys) {
      names.add(key instanceof ValueNode.Scalar name ? name.text() : "");
    }
    Map<List<String>, int[]> known = bindings.computeIfAbsent(type, unused -> new HashMap<>());
    int[] indexes = known.get(names);
    if (indexes == null) {
      indexes = match(type, names);
      if (known.size() == MOST_BINDINGS || names.size() > type.fields().size() + MOST_BINDINGS) {
        known.clear();
      }
      known.put(names, indexes);
    }
    return indexes;
  }

  private static int[] match(RecordType<?> type, List<String> names) throws BadValue {
    int[] indexes = FieldNames.bind(type.fields(), names);
    if (names.stream().anyMatch(name -> name.contains("/"))) {
      bindUnqualified(type, names, indexes);
    }
    if (!names.isEmpty()
        && indexes.length > 0
        && Arrays.stream(indexes).allMatch(index -> index == FieldNames.ABSENT)) {

      throw new BadValue(
          "none of the keys "
              + FieldNames.list(names)
              + " is a field of "
              + type
              + ", which has "
              + FieldNames.list(type.fields().stream().map(Field::name).toList()));
    }
    return indexes;
  }

  /**
   * An EDN key such as {@code :user/id} also names the field {@code id}, unless it names another.
   */
  private static void bindUnqualified(RecordType<?> type, List<String> names, int[] indexes)
      throws BadValue {
    List<String> free = new ArrayList<>(names);
    free.replaceAll(name -> name.contains("/") ? name.substring(name.indexOf('/') + 1) : "");
    Arrays.stream(indexes)
        .filter(index -> index != FieldNames.ABSENT)
        .forEach(index -> free.set(index, ""));
    List<Field> absent =
        type.fields().stream()
            .filter(field -> indexes[field.index()] == FieldNames.ABSENT)
            .toList();
    for (Field field : absent) {
      List<Integer> found =
          IntStream.range(0, free.size())
              .filter(
                  i ->
                      !free.get(i).isEmpty()
                          && FieldNames.loose(free.get(i)).equals(FieldNames.loose(field.name())))
              .boxed()
              .toList();
      if (found.size() > 1) {
        throw new BadValue("several keys name this field").within(field.name());
      }
      indexes[field.index()] = found.isEmpty() ? FieldNames.ABSENT : found.get(0);
    }
  }
}
