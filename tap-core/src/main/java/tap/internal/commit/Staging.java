package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tap.internal.build.manifest.FileState;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The folder in which one build prepares one output. It is the build's alone, so the tasks of a
 * killed run that are still writing somewhere cannot reach it.
 */
public final class Staging {
  private final OutputLocation place;
  private final Storage storage;
  private final String folder;

  /** Names the staging folder of a build. */
  public Staging(OutputLocation place, String buildId) {
    this.place = place;
    this.storage = place.storage();
    this.folder = place.staging(buildId);
  }

  public OutputLocation place() {
    return place;
  }

  /** Returns the folder in which tasks write parts. */
  public String parts() {
    return place.shape() == OutputLocation.Shape.FILE ? PathNames.child(folder, "parts") : result();
  }

  /** Returns the file or folder that will become the output. Its name says if it is gzipped. */
  public String result() {
    return PathNames.child(
        folder, place.path().toLowerCase(Locale.ROOT).endsWith(".gz") ? "new.gz" : "new");
  }

  /** Returns a folder for records that pass between the jobs of one phase. */
  public String between() {
    return PathNames.child(folder, "between");
  }

  /** Where the previous output waits to be sorted into what is deleted and what is kept. */
  String previous() {
    return PathNames.child(folder, "old");
  }

  /** Where a folder that periods share is while one period's files are exchanged. */
  String offline() {
    return PathNames.child(folder, "shared");
  }

  String folder() {
    return folder;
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
    tree.takeMarker();
    for (FileEntry hidden : tree.hidden().values()) {
      storage.delete(hidden.path());
    }
    if (!place.period().isEmpty()) {
      for (Map.Entry<String, FileEntry> part : tree.files().entrySet()) {
        String path = part.getValue().path();
        if (part.getKey().contains("/")) {
          storage.rename(path, PeriodFiles.mark(path, place.period()));
        } else {
          // The stand-in for an empty result. Beside other periods' partitions it would trip
          // readers.
          storage.delete(path);
        }
      }
      tree = Tree.at(storage, result());
      tree.takeMarker();
    }
    List<FileState> files = new ArrayList<>();
    for (Map.Entry<String, FileEntry> file : tree.files().entrySet()) {
      String digest = place.digests().ofStaged(file.getValue());
      files.add(FileState.of(file.getKey(), file.getValue(), digest));
    }
    return files;
  }

  /** Makes the result durable, and no more widely readable than what it replaces. */
  public void sync() throws IOException {
    FileEntry present = storage.stat(place.path()).orElse(null);
    if (present != null && present.isFile() == (place.shape() == OutputLocation.Shape.FILE)) {
      storage.copyPermissions(place.path(), result());
    }
    Tree tree = Tree.at(storage, result());
    for (FileEntry file : tree.files().values()) {
      storage.sync(file.path());
    }
    for (FileEntry subfolder : tree.folders().values()) {
      storage.sync(subfolder.path());
    }
    storage.sync(folder);
  }

  /** Deletes the folder. */
  public void discard() throws IOException {
    storage.delete(folder);
  }
}
