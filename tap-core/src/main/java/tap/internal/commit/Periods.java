package tap.internal.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The periods that share a partitioned output. Each has a manifest, and their intervals never
 * overlap: a commit replaces every share that overlaps its own. An output with no period overlaps
 * them all.
 *
 * <p>Periods of one unit and zone cannot overlap. The file {@code manifest-grain} names one such
 * grain, and an interval that holds every period of another. A period of that grain outside that
 * interval therefore overlaps nothing, and is inspected and committed without a look at the others.
 * The file may be deleted at any time.
 */
public final class Periods {
  private static final int LABELS_SHOWN = 3;

  private Periods() {}

  /** Returns the labels of an output's periods in order, with "" if it was built as a whole. */
  public static SortedSet<String> built(Storage storage, String path) throws IOException {
    return labels(whole(storage, path));
  }

  /** Returns the manifest of one period of an output, or for "" of the whole. Needs no lock. */
  public static Optional<Manifest> manifest(Storage storage, String path, String label)
      throws IOException {
    OutputLocation output = whole(storage, path);
    return output.read(output.manifest(label));
  }

  /** Returns the readable manifests of the other shares that a commit to a period would replace. */
  public static List<Manifest> overlappedBy(Storage storage, String path, TimePeriod period)
      throws IOException {
    OutputLocation share = whole(storage, path).during(period);
    return readable(share, overlapping(share));
  }

  /** Returns whether an output has a manifest for the period with this label. */
  public static boolean isBuilt(Storage storage, String path, String label) throws IOException {
    OutputLocation output = whole(storage, path);
    return output.exists(output.manifest(label));
  }

  /** Returns the path of the manifest of one period of an output, or for "" of the whole. */
  public static String manifestPath(Storage storage, String path, String label) throws IOException {
    return whole(storage, path).manifest(label);
  }

  private static OutputLocation whole(Storage storage, String path) throws IOException {
    return OutputLocation.of(storage, path, path, OutputLocation.Shape.PARTITIONED, null);
  }

  /** Returns the manifest of one period of an output; null if it is missing or damaged. */
  public static @Nullable Manifest manifest(OutputLocation output, String label)
      throws IOException {
    return output.readOrNull(output.manifest(label));
  }

  /** Returns the labels of an output's periods, as {@link #built} does. */
  public static SortedSet<String> labels(OutputLocation output) throws IOException {
    SortedSet<String> labels = new TreeSet<>();
    if (output.shape() != OutputLocation.Shape.INTERMEDIATE && output.exists(output.meta())) {
      for (FileEntry entry : output.storage().list(output.meta())) {
        String label = PeriodFiles.periodOfManifest(entry.name());
        if (label != null && (label.isEmpty() || isLabel(output, label))) {
          labels.add(label);
        }
      }
    }
    return labels;
  }

  private static boolean isLabel(OutputLocation output, String text) {
    try {
      return text.equals(String.valueOf(output.parse(text)));
    } catch (IllegalArgumentException | DateTimeException someOtherFile) {
      return false;
    }
  }

  /** Returns the labels of the other shares that a commit to this one would replace. */
  static SortedSet<String> overlapping(OutputLocation share) throws IOException {
    TimePeriod own = share.period();
    Interval mixed = otherGrains(share);
    if (own != null && mixed != null && !mixed.overlaps(Interval.of(own))) {
      return new TreeSet<>();
    }
    SortedSet<String> overlapping = new TreeSet<>();
    Interval interval = Interval.of(own);
    for (String label : labels(share)) {
      // No two zones differ by more than this margin, so most manifests need not be read.
      if (!label.equals(share.periodLabel())
          && interval.overlaps(Interval.of(share.parse(label)).widened(2 * 86_400))
          && (own == null || interval.overlaps(Interval.of(stored(share, label))))) {
        overlapping.add(label);
      }
    }
    return overlapping;
  }

  /** Returns a period in the zone that its manifest names. */
  private static @Nullable TimePeriod stored(OutputLocation output, String label)
      throws IOException {
    Manifest manifest = output.readOrNull(output.manifest(label));
    return output.parse(manifest == null ? label : manifest.period());
  }

  /** Returns the files of a share and of those that it overlaps, as their manifests give them. */
  static Map<String, FileState> written(OutputLocation share) throws IOException {
    Map<String, FileState> written = new HashMap<>();
    for (String label : replaced(share)) {
      Manifest manifest = share.readOrNull(share.manifest(label));
      for (FileState file : manifest == null ? List.<FileState>of() : manifest.files()) {
        written.put(file.name(), file);
      }
    }
    return written;
  }

  /** Returns the labels of a share and of those that it overlaps. */
  static SortedSet<String> replaced(OutputLocation share) throws IOException {
    SortedSet<String> labels = overlapping(share);
    labels.add(share.periodLabel());
    return labels;
  }

  /**
   * Refuses a period that would replace rows from outside its own interval, as an hour would those
   * of its day.
   *
   * @param ofWholeToo false if rows that were stored with no date may go
   */
  public static void refuseLoss(OutputLocation share, boolean ofWholeToo) throws IOException {
    for (String label : overlapping(share)) {
      TimePeriod other = stored(share, label);
      if ((other != null || ofWholeToo)
          && !Interval.of(share.period()).covers(Interval.of(other))
          && hasFiles(share, label)) {
        throw new IOException(
            "The output "
                + share.label()
                + (other == null
                    ? " was built as a whole, with no date"
                    : " holds the period " + other + " (" + other.zone() + ")")
                + ", which overlaps "
                + share.periodLabel()
                + " ("
                + requireNonNull(share.period()).zone()
                + "). Keeping both would double rows, and replacing it would drop the rest of "
                + (other == null ? "its rows" : "that period")
                + ". Run with --force to replace it, and backfill what it covered; or choose another path.");
      }
    }
  }

  private static boolean hasFiles(OutputLocation output, String label) throws IOException {
    Manifest manifest = output.readOrNull(output.manifest(label));
    if (manifest == null) {
      return output.exists(output.path());
    }
    for (FileState file : manifest.files()) {
      if (output.exists(output.pathOf(file.name()))) {
        return true;
      }
    }
    return false;
  }

  /** Puts some labels into words. */
  static String describe(SortedSet<String> labels) {
    List<String> names = new ArrayList<>();
    for (String label : labels) {
      names.add(label.isEmpty() ? "a run with no date" : label);
    }
    return names.size() <= LABELS_SHOWN
        ? String.join(", ", names)
        : names.size() + " periods from " + names.get(0) + " to " + labels.last();
  }

  /** Returns whether a share can be inspected without a look at the other periods. */
  static boolean isIndexed(OutputLocation share) throws IOException {
    return otherGrains(share) != null;
  }

  /**
   * Makes {@code manifest-grain} name this share's grain, as it must before a commit to the share.
   */
  static void index(OutputLocation share) throws IOException {
    TimePeriod own = share.period();
    if (isIndexed(share)) {
      return;
    }
    forgetGrain(share);
    SortedSet<String> labels = own == null ? new TreeSet<>() : labels(share);
    if (own != null && !labels.isEmpty()) {
      Interval others = Interval.NONE;
      for (String label : labels) {
        TimePeriod other = stored(share, label);
        if (other == null || !grain(other).equals(grain(own))) {
          others = others.with(Interval.of(other));
        }
      }
      share.write(
          grainFile(share), (grain(own) + others.start + " " + others.end + "\n").getBytes(UTF_8));
    }
  }

  /** Deletes {@code manifest-grain}, durably. */
  static void forgetGrain(OutputLocation output) throws IOException {
    if (output.shape() != OutputLocation.Shape.INTERMEDIATE && output.exists(grainFile(output))) {
      output.storage().delete(grainFile(output));
      output.storage().sync(output.meta());
    }
  }

  /** Returns where periods of another grain than a share's may be; null if that is not recorded. */
  private static @Nullable Interval otherGrains(OutputLocation share) throws IOException {
    TimePeriod own = share.period();
    if (own == null) {
      return null;
    }
    try {
      String text = new String(share.storage().readAll(grainFile(share)), UTF_8);
      if (!text.startsWith(grain(own)) || !text.endsWith("\n")) {
        return null;
      }
      String[] bounds = text.substring(grain(own).length()).strip().split(" ", -1);
      return bounds.length == 2
          ? new Interval(Long.parseLong(bounds[0]), Long.parseLong(bounds[1]))
          : null;
    } catch (NoSuchFileException | NumberFormatException absentOrDamaged) {
      return null;
    }
  }

  private static String grain(TimePeriod period) {
    return period.unit().name() + " " + period.zone().normalized().getId() + "\n";
  }

  private static String grainFile(OutputLocation output) {
    return PathNames.child(output.meta(), "manifest-grain");
  }

  /** The seconds since 1970 from {@code start} to before {@code end}. */
  private record Interval(long start, long end) {
    private static final long FOREVER = 1L << 60;
    static final Interval NONE = new Interval(FOREVER, -FOREVER);

    static Interval of(@Nullable TimePeriod period) {
      return period == null
          ? new Interval(-FOREVER, FOREVER)
          : new Interval(period.start().toEpochSecond(), period.end().toEpochSecond());
    }

    boolean overlaps(Interval other) {
      return Math.max(start, other.start) < Math.min(end, other.end);
    }

    boolean covers(Interval other) {
      return start <= other.start && other.end <= end;
    }

    Interval with(Interval other) {
      return new Interval(Math.min(start, other.start), Math.max(end, other.end));
    }

    Interval widened(long seconds) {
      return new Interval(start - seconds, end + seconds);
    }
  }

  /** Returns every readable manifest of the output at a path: its own, or those of its periods. */
  public static List<Manifest> all(Storage storage, String path) throws IOException {
    OutputLocation output = whole(storage, path);
    List<String> labels = new ArrayList<>(labels(output));
    labels.add("");
    return readable(output, labels);
  }

  private static List<Manifest> readable(OutputLocation output, Collection<String> labels)
      throws IOException {
    List<Manifest> manifests = new ArrayList<>();
    for (String label : labels) {
      Manifest manifest = output.readOrNull(output.manifest(label));
      if (manifest != null) {
        manifests.add(manifest);
      }
    }
    return manifests;
  }
}
