package tap.internal.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.format.Format;
import tap.format.Sink;
import tap.format.Source;

/** Where the records of a dataset are. */
public sealed interface Location {
  /**
   * Files that the user named.
   *
   * @param paths one path, or for an input that spans periods several, each of which is required
   * @param partitionFields the fields whose values name subfolders, with commas between them
   * @param maxParts the most parts in one folder of an output; 0 for no limit
   * @param marker the name of a file that each path must hold before it may be read
   * @param periods the periods whose parts are read, of an output that periods share. If there are
   *     none, all its files are read
   */
  record Files(
      List<String> paths,
      @Nullable Format format,
      boolean allowEmpty,
      @Nullable String partitionFields,
      int maxParts,
      @Nullable String marker,
      List<TimePeriod> periods)
      implements Location {
    /** The same at other paths. */
    Files at(List<String> others) {
      return reading(others, periods, allowEmpty);
    }

    Files reading(List<String> others, List<TimePeriod> shares, boolean mayBeEmpty) {
      return new Files(
          List.copyOf(others), format, mayBeEmpty, partitionFields, maxParts, marker, shares);
    }

    /** The only path of an output, or the first of an input. */
    public String path() {
      return paths.get(0);
    }
  }

  /** Avro files that Tap keeps in the work folder, under the dataset's name. */
  record Intermediate() implements Location {}

  /** Values in memory. */
  record Values(List<?> values) implements Location {}

  /** A connector: read through its source, written through its sink. */
  record External(@Nullable Source<?> source, @Nullable Sink<?> sink) implements Location {}
}
