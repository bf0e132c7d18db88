package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * What one stage's code depends on.
 *
 * @param digest decides: the code is unchanged exactly when this is equal
 * @param parts explain: digests by name, such as {@code code of Helper.f}, sorted. Names may change
 *     while {@code digest} does not, as when a jar is renamed
 * @param undeclared what no digest can follow
 * @param statics the static fields that the code reads
 * @param state what its tasks keep in them
 */
public record Fingerprint(
    String digest,
    Map<String, String> parts,
    List<Undeclared> undeclared,
    List<StaticValue> statics,
    StageStatics state) {

  static final String VALUES = "a captured value";

  /**
   * Says what differs from the parts of an earlier fingerprint with another digest, as sentences
   * such as {@code code of Helper.f changed}. The likeliest cause is first; never empty.
   */
  public List<String> changesSince(Map<String, String> earlier) {
    List<String> changes = new ArrayList<>();
    List<String> consequences = new ArrayList<>();
    TreeSet<String> names = new TreeSet<>(parts.keySet());
    names.addAll(earlier.keySet());
    for (String name : names) {
      String now = parts.get(name);
      String before = earlier.get(name);
      if (now == null) {
        consequences.add(name + " is no longer used");
      } else if (before == null) {
        consequences.add(0, name + " is now used");
      } else if (!now.equals(before) && !name.equals(VALUES)) {
        changes.add(name + " changed");
      }
    }
    if (changes.isEmpty()) {
      changes.addAll(consequences);
    }
    String values = parts.get(VALUES);
    if (values != null && !values.equals(earlier.get(VALUES))) {
      changes.add(VALUES + " changed");
    }
    return changes.isEmpty() ? List.of("its code changed") : changes;
  }
}
