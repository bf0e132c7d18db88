package tap.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the column, or the field of a user-defined type, that a name means. */
final class ColumnLookup {
  private ColumnLookup() {}

  /**
   * The position of exactly this name, else of the only one that differs in case and punctuation
   * alone, else -1.
   */
  static int find(String name, List<String> names) {
    if (names.contains(name)) {
      return names.indexOf(name);
    }
    List<String> loose = names.stream().map(ColumnLookup::loosely).toList();
    int first = loose.indexOf(loosely(name));
    return first == loose.lastIndexOf(loosely(name)) ? first : -1;
  }

  /** ColumnLookup in double quotes, with dots between them. */
  static String quoted(String... path) {
    return Stream.of(path)
        .map(name -> CqlIdentifier.fromInternal(name).asCql(false))
        .collect(joining("."));
  }

  private static String loosely(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }
}
