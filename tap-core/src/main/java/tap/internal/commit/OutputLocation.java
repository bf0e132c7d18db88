package tap.internal.commit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestException;
import tap.internal.build.manifest.ManifestReader;
import tap.internal.build.manifest.ManifestWriter;
import tap.internal.storage.PathNames;
import tap.spi.LostLockException;
import tap.spi.Storage;

/**
 * Where an output {@code X} lives, and the folder {@code .X.tap} beside it.
 *
 * <pre>
 * .X.tap/lock           held for the length of a run
 *        manifest.json  describes X; manifest-PERIOD.json for a period's share of X
 *        manifest-grain which periods cannot overlap; see {@link Periods}
 *        journal.json   the next manifest, while X is being replaced
 *        staging-ID/    new: what will be X. old: what was X. staging/ID/ if X is partitioned
 *        aside/         bytes found in X that Tap did not write
 * </pre>
 */
public final class OutputLocation {
  /** The empty file that marks a complete output folder. */
  public static final String SUCCESS = "_SUCCESS";

  static final String STAGING = "staging-";

  /** What an output looks like. */
  public enum Shape {
    FILE,
    FOLDER,
    /** A folder of {@code name=value} folders, which runs for several periods may share. */
    PARTITIONED,
    /** A folder that is Tap's own, in the work folder. */
    INTERMEDIATE
  }

  private final Storage storage;
  private final String label;
  private final String path;
  private final String anchor;
  private final String meta;
  private final Shape shape;
  private final @Nullable TimePeriod period;
  private final PartDigests digests;

  private OutputLocation(
      Storage storage,
      String label,
      String path,
      String anchor,
      Shape shape,
      @Nullable TimePeriod period,
      PartDigests digests) {
    this.digests = digests;
    this.storage = storage;
    this.label = label;
    this.path = path;
    this.anchor = anchor;
    this.meta = metaOf(path);
    this.shape = shape;
    this.period = period;
  }

  /**
   * Locates an output. If its path is a symbolic link, the output is where that leads.
   *
   * @param label what messages call it
   * @param period the period whose share of a partitioned output is meant; null for all of it
   */
  public static OutputLocation of(
      Storage storage, String path, String label, Shape shape, @Nullable TimePeriod period)
      throws IOException {
    return new OutputLocation(
        storage,
        label,
        storage.real(path),
        PathNames.parent(storage.absolute(path)),
        shape,
        shape == Shape.PARTITIONED ? period : null,
        new PartDigests(storage));
  }

  /** Returns the folder in which Tap would remember an output at this absolute path. */
  public static String metaOf(String path) {
    return PathNames.child(PathNames.parent(path), "." + PathNames.name(path) + ".tap");
  }

  /** Returns the output that a folder {@code .X.tap} describes; null for any other path. */
  public static @Nullable String outputOf(String meta) {
    String name = PathNames.name(meta);
    return name.length() > "..tap".length() && name.startsWith(".") && name.endsWith(".tap")
        ? PathNames.child(
            PathNames.parent(meta), name.substring(1, name.length() - ".tap".length()))
        : null;
  }

  /** Returns the file that exists while an output at this absolute path is being replaced. */
  public static String journalOf(String path) {
    return PathNames.child(metaOf(path), "journal.json");
  }

  /** Returns another period's share of this output, or for null the output as a whole. */
  public OutputLocation during(@Nullable TimePeriod other) {
    Shape shared = other == null ? shape : Shape.PARTITIONED;
    return new OutputLocation(storage, label, path, anchor, shared, other, digests);
  }

  /** Returns the share that a manifest describes. */
  OutputLocation of(Manifest manifest) {
    return during(parse(manifest.period()));
  }

  /** Reads a label, or a {@link #storedPeriod}. One with no zone is taken to be in this one's. */
  @Nullable TimePeriod parse(String stored) {
    int space = stored.indexOf(' ');
    if (space >= 0) {
      return TimePeriod.parse(stored.substring(0, space), ZoneId.of(stored.substring(space + 1)));
    }
    return stored.isEmpty()
        ? null
        : TimePeriod.parse(stored, period == null ? ZoneOffset.UTC : period.zone());
  }

  public Storage storage() {
    return storage;
  }

  public String label() {
    return label;
  }

  /** Returns the absolute path, with no symbolic link in it. */
  public String path() {
    return path;
  }

  public Shape shape() {
    return shape;
  }

  /** Returns the period whose share of a partitioned output this is, or null for a whole output. */
  public @Nullable TimePeriod period() {
    return period;
  }

  /** Returns the period's label and zone, as a manifest holds them, or "". */
  public String storedPeriod() {
    return period == null ? "" : period + " " + period.zone().getId();
  }

  /** Returns the period's label, as the names of its files hold it, or "". */
  String periodLabel() {
    return period == null ? "" : period.toString();
  }

  boolean coversTheSameTimeAs(OutputLocation other) {
    return period == null
        || other.period == null
        || (period.start().isEqual(other.period.start())
            && period.end().isEqual(other.period.end()));
  }

  /** Returns whether a commit changes one file after another, as opposed to renaming them all. */
  boolean changesFileByFile() {
    return period != null || storage.isObjectStore();
  }

  /** Returns the path of one of the output's files. */
  public String pathOf(String name) {
    return PathNames.child(path, name);
  }

  /** Returns the folder {@code .X.tap}. */
  public String meta() {
    return meta;
  }

  /** Returns the path of the lock. */
  public String lock() {
    return PathNames.child(meta, "lock");
  }

  /** Returns whether there is more here than a manifest. */
  public boolean isOccupied() throws IOException {
    return exists(path)
        || (exists(meta) && storage.list(meta).size() > (exists(manifest()) ? 1 : 0));
  }

  PartDigests digests() {
    return digests;
  }

  String manifest() {
    return manifest(periodLabel());
  }

  String manifest(String periodLabel) {
    return PathNames.child(meta, PeriodFiles.manifestName(periodLabel));
  }

  String journal() {
    return journalOf(path);
  }

  /** A folder of its own holds a partitioned output's staging, to be found among many manifests. */
  String stagingRoot() {
    return PathNames.child(meta, "staging");
  }

  String staging(String buildId, boolean inRoot) {
    return inRoot
        ? PathNames.child(stagingRoot(), buildId)
        : PathNames.child(meta, STAGING + buildId);
  }

  String parent() {
    return PathNames.parent(path);
  }

  boolean exists(String somePath) throws IOException {
    return storage.stat(somePath).isPresent();
  }

  /** Reads the manifest or the journal, if it is there. */
  Optional<Manifest> read(String file) throws IOException {
    try {
      // On an object store, asking first would cost a request.
      return storage.isObjectStore() || exists(file)
          ? Optional.of(ManifestReader.read(storage.readAll(file), file, anchor))
          : Optional.empty();
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /** Reads the manifest or the journal; null if it is missing or damaged. */
  @Nullable Manifest readOrNull(String file) throws IOException {
    try {
      return read(file).orElse(null);
    } catch (ManifestException e) {
      if (e.isNewer()) {
        throw e;
      }
      return null;
    }
  }

  void write(String file, Manifest content) throws IOException {
    write(file, ManifestWriter.write(content, anchor));
  }

  /** Replaces one of Tap's records, whole and durably. */
  void write(String file, byte[] content) throws IOException {
    String first = storage.isObjectStore() ? file : draft();
    try (OutputStream out = storage.create(first)) {
      out.write(content);
    }
    if (!first.equals(file)) {
      storage.sync(first);
      storage.rename(first, file);
      storage.sync(meta);
    }
  }

  /**
   * Writes the journal. On an object store, of two runs that think they hold the lock, one wins.
   */
  void writeJournal(Manifest next) throws IOException {
    if (!storage.isObjectStore()) {
      write(journal(), next);
    } else if (!storage.writeIfAbsent(journal(), ManifestWriter.write(next, anchor))) {
      throw new LostLockException("Another run is publishing " + label + ". Run again.");
    }
  }

  String draft() {
    return PathNames.child(meta, "draft");
  }
}
