package tap.internal.commit;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.PathNames;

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

  static String manifestName(String period) {
    return period.isEmpty() ? MANIFEST + JSON : MANIFEST + "-" + period + JSON;
  }

  /** Returns the path that a part gets when it belongs to a period. */
  static String mark(String path, String period) {
    if (period.isEmpty() || !PathNames.name(path).startsWith(PART) || !periodOf(path).isEmpty()) {
      return path;
    }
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

  /** Returns the period in the name of a manifest, "" for a whole output's, and else null. */
  static @Nullable String periodOfManifest(String name) {
    if (name.equals(MANIFEST + JSON)) {
      return "";
    }
    return name.startsWith(MANIFEST + "-") && name.endsWith(JSON)
        ? name.substring(MANIFEST.length() + 1, name.length() - JSON.length())
        : null;
  }

  /** Returns whether a file is named like a part of one of these periods. */
  static boolean belongsTo(Set<String> periods, String path) {
    return !periods.isEmpty()
        && PathNames.name(path).startsWith(PART)
        && periods.contains(periodOf(path));
  }
}
