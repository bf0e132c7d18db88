package tap.internal.commit;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;

/**
 * Tells whose files are whose in a partitioned output that several periods write. A period's parts
 * carry its name, as in {@code country=fr/part-00000-2026-12-30.tsv}, so two periods can add to one
 * partition and neither replaces the other.
 */
final class PeriodFiles {
  private static final String PART = "part-";
  private static final String MANIFEST = "manifest";
  private static final String JSON = ".json";

  private PeriodFiles() {}

  /** Returns a period's label with nothing in it that a file name could not hold. */
  static String safe(String period) {
    return period.isEmpty() ? period : period.replaceAll("[^A-Za-z0-9-]", "-");
  }

  static String manifestName(String period) {
    return period.isEmpty() ? MANIFEST + JSON : MANIFEST + "-" + period + JSON;
  }

  /** Returns the path that a part gets when it belongs to a period. */
  static String mark(String path, String period) {
    int dot = path.indexOf('.', path.lastIndexOf('/') + 1);
    int at = dot < 0 ? path.length() : dot;
    return path.substring(0, at) + "-" + period + path.substring(at);
  }

  /** Returns the period in a part's name, or "". */
  static String periodOf(String path) {
    String name = PathNames.name(path);
    int dot = name.indexOf('.');
    int end = dot < 0 ? name.length() : dot;
    int dash = name.indexOf('-', PART.length());
    return name.startsWith(PART) && dash >= 0 && dash < end ? name.substring(dash + 1, end) : "";
  }

  /** Returns the other periods that have a manifest for this output. */
  static Set<String> others(OutputLocation place) throws IOException {
    Set<String> periods = new HashSet<>();
    if (place.shape() == OutputLocation.Shape.PARTITIONED && place.exists(place.meta())) {
      for (FileEntry entry : place.storage().list(place.meta())) {
        String name = entry.name();
        if (name.startsWith(MANIFEST) && name.endsWith(JSON)) {
          String middle = name.substring(MANIFEST.length(), name.length() - JSON.length());
          periods.add(middle.isEmpty() ? "" : middle.substring(1));
        }
      }
      periods.remove(place.period());
    }
    return periods;
  }

  /** Returns whether a file is a part that one of the {@link #others} wrote. */
  static boolean belongsTo(Set<String> others, String path) {
    return !others.isEmpty()
        && PathNames.name(path).startsWith(PART)
        && others.contains(periodOf(path));
  }
}
