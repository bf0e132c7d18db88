package tap.internal.commit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestReader;
import tap.internal.build.manifest.ManifestWriter;
import tap.internal.storage.PathNames;
import tap.spi.Storage;

/**
 * Where an output {@code X} lives, and the folder {@code .X.tap} beside it.
 *
 * <pre>
 * .X.tap/lock           held for the length of a run
 *        manifest.json  describes X; manifest-PERIOD.json for a period's share of X
 *        journal.json   the next manifest, while X is being replaced
 *        staging-ID/    new: what will be X. old: what was X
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
  private final String period;
  private final PartDigests digests;

  private OutputLocation(
      Storage storage,
      String label,
      String path,
      String anchor,
      Shape shape,
      String period,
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
   * @param period the run's period, or ""
   */
  public static OutputLocation of(
      Storage storage, String path, String label, Shape shape, String period) throws IOException {
    return new OutputLocation(
        storage,
        label,
        storage.real(path),
        PathNames.parent(storage.absolute(path)),
        shape,
        shape == Shape.PARTITIONED ? PeriodFiles.safe(period) : "",
        new PartDigests(storage));
  }

  /** Returns the folder in which Tap would remember an output at this absolute path. */
  public static String metaOf(String path) {
    return PathNames.child(PathNames.parent(path), "." + PathNames.name(path) + ".tap");
  }

  /** Returns the file that exists while an output at this absolute path is being replaced. */
  public static String journalOf(String path) {
    return PathNames.child(metaOf(path), "journal.json");
  }

  /** Returns the same output as another period sees it. */
  OutputLocation during(String otherPeriod) {
    Shape shared = otherPeriod.isEmpty() ? shape : Shape.PARTITIONED;
    return new OutputLocation(storage, label, path, anchor, shared, otherPeriod, digests);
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

  /** Returns the period whose share of a partitioned output this is, or "". */
  public String period() {
    return period;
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
    return PathNames.child(meta, PeriodFiles.manifestName(period));
  }

  String journal() {
    return journalOf(path);
  }

  String staging(String buildId) {
    return PathNames.child(meta, STAGING + buildId);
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
      return exists(file)
          ? Optional.of(ManifestReader.read(storage.readAll(file), file, anchor))
          : Optional.empty();
    } catch (NoSuchFileException justRenamed) {
      return Optional.empty();
    }
  }

  /** Replaces the manifest or the journal, whole and durably. */
  void write(String file, Manifest content) throws IOException {
    String draft = draft();
    try (OutputStream out = storage.create(draft)) {
      out.write(ManifestWriter.write(content, anchor));
    }
    storage.sync(draft);
    storage.rename(draft, file);
    storage.sync(meta);
  }

  String draft() {
    return PathNames.child(meta, "draft");
  }
}
