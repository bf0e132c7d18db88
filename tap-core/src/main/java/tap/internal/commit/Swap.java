package tap.internal.commit;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Carries out one journal. Each step looks at what is there before it acts, so the code that
 * publishes is also the code that recovers, from any point at which it was stopped.
 */
final class Swap {
  private final OutputLocation place;
  private final Storage storage;
  private final Manifest next;
  private final Staging staging;

  Swap(OutputLocation place, Manifest next) {
    this.place = place.during(next.period());
    this.storage = place.storage();
    this.next = next;
    this.staging = new Staging(place, next.build().id());
  }

  /** Returns whether the output has been touched, or needs no touching. */
  boolean hasBegun() throws IOException {
    return place.exists(staging.previous())
        || place.exists(staging.offline())
        || !hasParts(Tree.at(storage, staging.result()));
  }

  private boolean hasParts(Tree result) {
    boolean marked = result.takeMarker();
    return !result.files().isEmpty() || (marked && next.files().isEmpty());
  }

  /** Puts the new output in the place of the old one. */
  void exchange() throws IOException {
    if (place.exists(staging.offline())) {
      exchangeShare();
    } else if (hasParts(Tree.at(storage, staging.result()))) {
      if (PeriodFiles.others(place).isEmpty() || !place.exists(place.path())) {
        exchangeWhole();
      } else if (!addPartition()) {
        storage.rename(place.path(), staging.offline());
        storage.sync(staging.folder());
        exchangeShare();
      }
    }
  }

  private void exchangeWhole() throws IOException {
    Optional<FileEntry> present = storage.stat(place.path());
    if (present.isEmpty() || isOwnFile(present.get())) {
      storage.rename(staging.result(), place.path());
      return;
    }
    String away = vacated();
    try {
      storage.rename(place.path(), away);
    } catch (FileSystemException e) {
      throw new IOException(
          "Cannot replace the output "
              + place.label()
              + ": "
              + (e.getReason() == null
                  ? "permission denied. Make it writable, and run again."
                  : e.getReason()
                      + ". Tap replaces an output by renaming it, so if it is a mount point, choose a path inside it."),
          e);
    }
    try {
      storage.rename(staging.result(), place.path());
    } catch (IOException e) {
      try {
        storage.rename(away, place.path());
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
  }

  /** Returns a free path for what is at the output's path. After a crash there may be two. */
  private String vacated() throws IOException {
    String path = staging.previous();
    while (place.exists(path)) {
      path += "+";
    }
    return path;
  }

  private boolean isOwnFile(FileEntry present) throws IOException {
    FileState written = Salvage.written(place).get("");
    return written != null
        && place.shape() == OutputLocation.Shape.FILE
        && place.digests().isAsWritten(written, present);
  }

  /** A period's first run that gives one new partition, the usual case, is a single rename. */
  private boolean addPartition() throws IOException {
    Set<String> partitions = new HashSet<>();
    for (FileState file : next.files()) {
      partitions.add(PathNames.parent(file.name()));
    }
    if (partitions.size() > 1
        || place.exists(place.manifest())
        || !place.exists(PathNames.child(place.path(), OutputLocation.SUCCESS))) {
      return false;
    }
    for (String partition : partitions) {
      String target = PathNames.child(place.path(), partition);
      if (place.exists(target)) {
        return false;
      }
      storage.rename(PathNames.child(staging.result(), partition), target);
      storage.sync(place.path());
    }
    return true;
  }

  /** Exchanges this period's files while readers cannot see the folder, then brings it back. */
  private void exchangeShare() throws IOException {
    Tree incoming = Tree.at(storage, staging.result());
    Tree shared = Tree.at(storage, staging.offline());
    if (shared.takeMarker()) {
      incoming.takeMarker();
    }
    Set<String> others = PeriodFiles.others(place);
    Set<String> wanted = new HashSet<>();
    next.files().forEach(file -> wanted.add(file.name()));
    Set<String> touched = new TreeSet<>();
    for (Map.Entry<String, FileEntry> file : shared.files().entrySet()) {
      String name = file.getKey();
      boolean arrived = wanted.contains(name) && !incoming.files().containsKey(name);
      if (!arrived && !PeriodFiles.belongsTo(others, name)) {
        Salvage.move(storage, file.getValue().path(), staging.previous(), name);
        touched.add(PathNames.parent(file.getValue().path()));
      }
    }
    for (Map.Entry<String, FileEntry> file : incoming.files().entrySet()) {
      Salvage.move(storage, file.getValue().path(), staging.offline(), file.getKey());
    }
    for (String folder : touched) {
      if (!folder.equals(staging.offline())) {
        storage.deleteIfEmpty(folder);
      }
    }
    storage.sync(staging.offline());
    storage.delete(staging.result());
    storage.sync(staging.folder());
    if (place.exists(place.path())) {
      storage.rename(place.path(), vacated());
    }
    storage.rename(staging.offline(), place.path());
  }

  /**
   * Disposes of the old output and turns the journal into the manifest, which it returns.
   *
   * @param justChecked whether this process digested the files a moment ago
   */
  Manifest complete(boolean justChecked, Consumer<String> notices) throws IOException {
    storage.sync(place.parent());

    for (String old = staging.previous(); place.exists(old); old += "+") {
      new Salvage(place, next.build(), notices).sort(old);
    }
    if (place.exists(staging.folder())) {
      storage.delete(staging.previous());
      storage.sync(staging.folder());
    }
    List<FileState> files = justChecked ? asRenamed() : next.files();
    Manifest published = next.with(next.build(), files, next.upstream());
    if (isStoredAs(files, next.files())) {
      storage.rename(place.journal(), place.manifest());
    } else {
      place.write(place.manifest(), published);
      storage.delete(place.journal());
    }
    storage.sync(place.meta());
    staging.discard();
    return published;
  }

  private static boolean isStoredAs(List<FileState> files, List<FileState> journalled) {
    for (int i = 0; i < files.size(); i++) {
      if (!files.get(i).isStoredAs(journalled.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** A rename or a link moves a change time. Storing the new one spares the next run a digest. */
  private List<FileState> asRenamed() throws IOException {
    List<FileState> files = new ArrayList<>();
    long latest = 0;
    for (FileState file : next.files()) {
      FileEntry now = storage.stat(PathNames.child(place.path(), file.name())).orElse(null);
      boolean renamed =
          now != null
              && !file.isUntouched(now)
              && now.size() == file.size()
              && now.modified() == file.modified()
              && now.inode() == file.inode();
      FileState state =
          now != null && renamed ? FileState.of(file.name(), now, file.digest()) : file;
      files.add(state);
      latest = Math.max(latest, state.changed());
    }
    storage.awaitTickAfter(latest);
    return files;
  }
}
