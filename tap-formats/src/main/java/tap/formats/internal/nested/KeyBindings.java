package tap.formats.internal.nested;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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
    int[] indexes =
        Arrays.copyOf(
            FieldNames.of(type, names, FieldNames.Fit.UNQUALIFIED, FieldNames.Veto.NONE)
                .positions(),
            type.fields().size());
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
}
