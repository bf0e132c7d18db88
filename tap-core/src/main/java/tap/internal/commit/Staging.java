package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.format.Compression;
import tap.internal.storage.PathNames;
import tap.internal.storage.PendingFiles;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The folder in which one build prepares one output. It is the build's alone, so the tasks of a
 * killed run that are still writing somewhere cannot reach it. A period's parts get their period's
 * name only as they are committed.
 */
public final class Staging {
  private final OutputLocation place;
  private final Storage storage;
  private final String folder;

  Staging(OutputLocation place, String folder) {
    this.place = place;
    this.storage = place.storage();
    this.folder = folder;
  }

  /** Finds the staging folder that a journal's build left. */
  static Staging of(OutputLocation place, String buildId) throws IOException {
    String nested = place.staging(buildId, true);
    return new Staging(place, place.exists(nested) ? nested : place.staging(buildId, false));
  }

  /**
   * Makes the folder, with a file by which {@link #seal} sees that nobody has cleared it since. It
   * will hold rows, so only those may enter it who may read the present output.
   */
  public void open() throws IOException {
    storage.create(token()).close();
    boolean isLocal = folder.startsWith("file:") || PathNames.root(folder).isEmpty();
    if (isLocal && place.exists(place.path())) {
      storage.copyPermissions(place.path(), folder);
    }
  }

  private String token() {
    return PathNames.child(folder, "open");
  }

  public OutputLocation place() {
    return place;
  }

  /** Returns the same staged files, for another period's share of the output or for all of it. */
  public Staging during(@Nullable TimePeriod period) {
    return new Staging(place.during(period), folder);
  }

  /** Returns the folder in which tasks write parts. */
  public String parts() {
    return place.shape() == OutputLocation.Shape.FILE ? PathNames.child(folder, "parts") : result();
  }

  /** Returns the file or folder that will become the output. Its name says how it is compressed. */
  public String result() {
    return PathNames.child(folder, "new".concat(Compression.of(place.path()).extension()));
  }

  /** Returns a folder for records that pass between the jobs of one phase. */
  public String between() {
    return PathNames.child(folder, "between");
  }

  /** Where the previous output waits to be sorted into what is deleted and what is kept. */
  String previous() {
    return PathNames.child(folder, "old");
  }

  /** Where Tap 0.1 kept a folder that periods share while it exchanged one period's files. */
  String offline() {
    return PathNames.child(folder, "shared");
  }

  /**
   * Says that the old files are gone, on a store where a new one can be both staged and in place.
   */
  String cleared() {
    return PathNames.child(folder, "cleared");
  }

  String folder() {
    return folder;
  }

  /**
   * Returns what is staged, with the marker, by the names that the files will have in the output.
   */
  public SortedMap<String, FileEntry> files() throws IOException {
    return named(Tree.at(storage, result()));
  }

  private SortedMap<String, FileEntry> named(Tree tree) {
    SortedMap<String, FileEntry> files = new TreeMap<>();
    for (Map.Entry<String, FileEntry> file : tree.files().entrySet()) {
      files.put(PeriodFiles.mark(file.getKey(), place.periodLabel()), file.getValue());
    }
    return files;
  }

  /** Returns storages in which the output is as it will be once the staged files are committed. */
  public Storages preview(Storages storages) throws IOException {
    TreeMap<String, String> arriving = new TreeMap<>();
    for (Map.Entry<String, FileEntry> file : files().entrySet()) {
      arriving.put(place.pathOf(file.getKey()), file.getValue().path());
    }
    if (arriving.isEmpty()) {
      return storages;
    }
    TreeSet<String> leaving = new TreeSet<>();
    for (String name : Periods.written(place).keySet()) {
      leaving.add(place.pathOf(name));
    }
    return storages.with(new PendingFiles(arriving, leaving));
  }

  /** Clears away what engines leave among the parts, and returns the result's files. */
  public List<FileState> seal() throws IOException {
    storage.delete(between());
    if (place.shape() == OutputLocation.Shape.FILE) {
      storage.delete(parts());
    } else {
      storage.delete(PathNames.child(result(), "_temporary"));
      storage.create(PathNames.child(result(), OutputLocation.SUCCESS)).close();
    }
    Tree tree = Tree.at(storage, result());
    if (!place.exists(token())) {
      throw gone();
    }
    tree.takeMarker();
    for (FileEntry hidden : tree.hidden().values()) {
      storage.delete(hidden.path());
    }
    List<FileState> files = new ArrayList<>();
    for (Map.Entry<String, FileEntry> file : named(tree).entrySet()) {
      if (place.period() != null && !file.getKey().contains("/")) {
        // The stand-in for an empty result. Beside other periods' partitions it would trip readers.
        storage.delete(file.getValue().path());
      } else {
        files.add(
            FileState.of(
                file.getKey(), file.getValue(), place.digests().ofStaged(file.getValue())));
      }
    }
    return files;
  }

  /**
   * Checks that each file of a manifest is staged or, if the staging was discarded because the rows
   * are unchanged, in the output.
   */
  void checkHolds(Manifest next) throws IOException {
    Map<String, FileEntry> staged = files();
    for (FileState file : next.files()) {
      FileEntry found =
          staged.isEmpty()
              ? storage.stat(place.pathOf(file.name())).orElse(null)
              : staged.get(file.name());
      if (found == null
          || found.size() != file.size()
          || (staged.isEmpty() && !place.digests().isAsWritten(file, found))) {
        throw gone();
      }
    }
  }

  private IOException gone() {
    return new IOException(
        "Files that were staged for "
            + place.label()
            + " are gone from "
            + folder
            + ", so nothing is published. Another run may have taken the output over. Run again.");
  }

  /**
   * Makes the result durable, and no more widely readable than what it replaces.
   *
   * @param replaced the files of the present output, whose permissions the parts take
   */
  public void sync(List<FileState> replaced) throws IOException {
    if (storage.isObjectStore()) {
      return;
    }
    FileEntry present = storage.stat(place.path()).orElse(null);
    if (present != null && present.isFile() == (place.shape() == OutputLocation.Shape.FILE)) {
      storage.copyPermissions(place.path(), result());
    }
    Tree tree = Tree.at(storage, result());
    String model = place.shape() == OutputLocation.Shape.FILE ? null : firstPresent(replaced);
    for (Map.Entry<String, FileEntry> file : named(tree).entrySet()) {
      if (model != null && !file.getKey().equals(OutputLocation.SUCCESS)) {
        String same = place.pathOf(file.getKey());
        storage.copyPermissions(isPlainFile(same) ? same : model, file.getValue().path());
      }
      storage.sync(file.getValue().path());
    }
    for (FileEntry subfolder : tree.folders().values()) {
      storage.sync(subfolder.path());
    }
    storage.sync(folder);
    if (isNested()) {
      storage.sync(place.stagingRoot());
    }
  }

  private @Nullable String firstPresent(List<FileState> files) throws IOException {
    for (FileState file : files) {
      if (isPlainFile(place.pathOf(file.name()))) {
        return place.pathOf(file.name());
      }
    }
    return null;
  }

  private boolean isPlainFile(String path) throws IOException {
    FileEntry entry = storage.stat(path).orElse(null);
    return entry != null && entry.isFile() && !entry.link();
  }

  private boolean isNested() {
    return PathNames.parent(folder).equals(place.stagingRoot());
  }

  /** Deletes the folder. */
  public void discard() throws IOException {
    storage.delete(folder);
    if (isNested()) {
      storage.deleteIfEmpty(place.stagingRoot());
    }
  }
}
