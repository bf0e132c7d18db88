package tap.formats.internal.nested;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.type.RecordType;

/**
 * Matches the keys of JSON objects or EDN maps with one type's fields, once for each list of keys.
 */
final class KeyBindings {
  private static final int MOST_BINDINGS = 256;

  /**
   * How one list of keys fills the fields: for each field, its key's position or {@link
   * FieldNames#ABSENT}.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Binding(List<String> keys, FieldNames match, int[] positions) {}

  private final RecordType<?> type;
  private final FieldNames.Veto veto;
  private final Map<List<String>, Binding> known = new HashMap<>();
  private @Nullable Binding last;

  KeyBindings(RecordType<?> type, FieldNames.Veto veto) {
    this.type = type;
    this.veto = veto;
  }

  Binding of(List<NestedValue> keys) throws BadValue {
    if (last != null && hasKeys(last, keys)) {
      return last;
    }
    List<String> names = new ArrayList<>(keys.size());
    for (NestedValue key : keys) {
      names.add(name(key));
    }
    Binding binding = known.get(names);
    if (binding == null) {
      FieldNames match = FieldNames.of(type, names, FieldNames.Fit.UNQUALIFIED, veto);
      binding = new Binding(names, match, match.positions());
      if (known.size() == MOST_BINDINGS || names.size() > type.fields().size() + MOST_BINDINGS) {
        known.clear();
      }
      known.put(names, binding);
    }
    last = binding;
    return binding;
  }

  private static boolean hasKeys(Binding binding, List<NestedValue> keys) {
    boolean same = binding.keys.size() == keys.size();
    for (int i = 0; same && i < keys.size(); i++) {
      same = binding.keys.get(i).equals(name(keys.get(i)));
    }
    return same;
  }

  private static String name(NestedValue key) {
    return key instanceof NestedValue.Scalar name ? name.text() : "";
  }
}
