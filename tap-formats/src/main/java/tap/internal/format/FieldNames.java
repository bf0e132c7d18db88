package tap.internal.format;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import tap.format.FormatException;
import tap.internal.type.avro.AvroNames;
import tap.type.Field;

/** Matches the names in a file, of columns or of keys, with the fields of a record. */
public final class FieldNames {
  public static final int ABSENT = -1;

  private FieldNames() {}

  /**
   * For each field, the index of its name, or ABSENT. An exact match comes first; then {@code
   * doc_id}, {@code Doc ID} and {@code docId} are all the same.
   */
  public static int[] bind(List<Field> fields, List<String> names) throws BadValue {
    int[] indexes = new int[fields.size()];
    Arrays.fill(indexes, ABSENT);
    boolean[] taken = new boolean[names.size()];
    if (!match(fields, names, false, indexes, taken, names)
        && !match(fields, names, true, indexes, taken, names)
        && names.size() <= 10_000) {
      // A generic record's fields are the file's names as Avro can spell them.
      match(fields, AvroNames.legal(names), false, indexes, taken, names);
    }
    return indexes;
  }

  /** Binds the fields that are still absent, and says whether no field or no name is left. */
  private static boolean match(
      List<Field> fields,
      List<String> keys,
      boolean loosely,
      int[] indexes,
      boolean[] taken,
      List<String> shown)
      throws BadValue {
    Map<String, List<Integer>> free = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      String key = loosely ? loose(keys.get(i)) : keys.get(i);
      if (!taken[i] && !(loosely && key.isEmpty())) {
        free.computeIfAbsent(key, unused -> new ArrayList<>()).add(i);
      }
    }
    boolean complete = true;
    for (Field field : fields) {
      if (indexes[field.index()] == ABSENT) {
        List<Integer> found = free.remove(loosely ? loose(field.name()) : field.name());
        if (found == null) {
          complete = false;
        } else if (found.size() > 1) {
          throw new BadValue(
                  "both "
                      + FormatException.quote(shown.get(found.get(0)))
                      + " and "
                      + FormatException.quote(shown.get(found.get(1)))
                      + " name this field. Rename or remove one")
              .within(field.name());
        } else {
          indexes[field.index()] = found.get(0);
          taken[found.get(0)] = true;
        }
      }
    }
    return complete || IntStream.range(0, taken.length).allMatch(i -> taken[i]);
  }

  /** Whether any of the names is a spelling of this one. */
  public static boolean includes(List<String> names, String name) {
    return names.stream().map(FieldNames::loose).anyMatch(loose(name)::equals);
  }

  /** Only the letters and digits of a name, in lower case. */
  public static String loose(String name) {
    String composed = Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < composed.length(); i++) {
      // An opening single quote stays: the values would have them too, and be misread.
      if (Character.isLetterOrDigit(composed.charAt(i)) || (i == 0 && composed.matches("'.*'"))) {
        kept.append(composed.charAt(i));
      }
    }
    return kept.toString();
  }

  /** Some of the names, for a message. */
  public static String list(List<String> names) {
    List<String> shown = names.stream().limit(20).map(FormatException::quote).toList();
    return String.join(", ", shown) + (names.size() > shown.size() ? ", ..." : "");
  }
}
