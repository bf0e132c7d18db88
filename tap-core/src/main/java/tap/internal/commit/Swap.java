package tap.internal.commit;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Consumer;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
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
  private final Consumer<String> notices;
  private boolean copied;

  Swap(OutputLocation output, Manifest next, Consumer<String> notices) throws IOException {
    this.place = output.of(next);
    this.notices = notices;
    this.storage = place.storage();
    this.next = next;
    this.staging = Staging.of(place, next.build().id());
  }

  /** Returns whether the output has been touched, or needs no touching. */
  boolean hasBegun() throws IOException {
    return place.exists(staging.previous())
        || place.exists(staging.offline())
        || !hasParts(Tree.at(storage, staging.result()))
        || (place.changesFileByFile() && byFile().hasBegun());
  }

  /** Returns false if some staged files are lost, so that the journal cannot be carried out. */
  boolean isPossible() throws IOException {
    Map<String, FileEntry> staged = staging.files();
    for (FileState file :
        staged.isEmpty() || place.exists(staging.offline()) ? List.<FileState>of() : next.files()) {
      if (!staged.containsKey(file.name()) && !place.exists(place.pathOf(file.name()))) {
        return false;
      }
    }
    return true;
  }

  private FileExchange byFile() throws IOException {
    return new FileExchange(staging, next, new Salvage(place, next.build(), notices));
  }

  private boolean hasParts(Tree result) {
    boolean marked = result.takeMarker();
    return !result.files().isEmpty() || (marked && next.files().isEmpty());
  }

  /** Puts the new output in the place of the old one. */
  void exchange() throws IOException {
    if (place.exists(staging.offline()) && !place.exists(place.path())) {
      storage.rename(staging.offline(), place.path());
      storage.sync(place.parent());
    }
    if (place.changesFileByFile()) {
      copied = byFile().carryOut() || place.exists(staging.cleared());
    } else if (hasParts(Tree.at(storage, staging.result()))) {
      exchangeWhole();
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
    FileState written = Periods.written(place).get("");
    return written != null
        && place.shape() == OutputLocation.Shape.FILE
        && place.digests().isAsWritten(written, present);
  }

  /**
   * Disposes of the old output and turns the journal into the manifest, which it returns.
   *
   * @param justChecked whether this process digested the files a moment ago
   */
  Manifest complete(boolean justChecked) throws IOException {
    storage.sync(place.parent());

    for (String old = staging.previous(); place.exists(old); old += "+") {
      new Salvage(place, next.build(), notices).sort(old);
    }
    if (!storage.isObjectStore() && place.exists(staging.folder())) {
      storage.delete(staging.previous());
      storage.sync(staging.folder());
    }
    dropOverlapping();
    List<FileState> files =
        justChecked || (copied && storage.isObjectStore()) ? asRenamed() : next.files();
    Manifest published = next.with(next.build(), files, next.upstream());
    if (!storage.isObjectStore() && isStoredAs(files, next.files())) {
      storage.rename(place.journal(), place.manifest());
    } else {
      place.write(place.manifest(), published);
      storage.delete(place.journal());
    }
    storage.sync(place.meta());
    staging.discard();
    return published;
  }

  private void dropOverlapping() throws IOException {
    SortedSet<String> replaced = Periods.overlapping(place);
    if (!replaced.isEmpty()) {
      for (String label : replaced) {
        storage.delete(place.manifest(label));
      }
      storage.sync(place.meta());
      Periods.forgetGrain(place);
      notices.accept(
          "In "
              + place.label()
              + ", this run's rows replace those of "
              + Periods.describe(replaced)
              + ".");
    }
  }

  private static boolean isStoredAs(List<FileState> files, List<FileState> journalled) {
    for (int i = 0; i < files.size(); i++) {
      if (!files.get(i).isStoredAs(journalled.get(i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * A rename or a link moves a change time, and a copy may give a new version. Storing the new one
   * spares the next run a digest.
   */
  private List<FileState> asRenamed() throws IOException {
    List<FileState> files = new ArrayList<>();
    long latest = 0;
    Tree listed =
        storage.isObjectStore() && place.period() == null ? Tree.at(storage, place.path()) : null;
    for (FileState file : next.files()) {
      FileEntry now =
          listed != null
              ? listed.files().get(file.name())
              : storage.stat(place.pathOf(file.name())).orElse(null);
      boolean renamed =
          now != null
              && !file.isUntouched(now)
              && now.size() == file.size()
              && (now.version().isEmpty()
                  ? now.modified() == file.modified() && now.inode() == file.inode()
                  : copied);
      FileState state =
          now != null && renamed ? FileState.of(file.name(), now, file.digest()) : file;
      files.add(state);
      latest = Math.max(latest, state.changed());
    }
    storage.awaitTickAfter(latest);
    return files;
  }
}
