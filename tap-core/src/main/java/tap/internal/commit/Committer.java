package tap.internal.commit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * Stages, commits, inspects and recovers the outputs of one phase, on any storage. To change them,
 * the caller must hold their locks.
 *
 * <p>A phase's outputs are published in three steps: their staged data is synced; each gets a
 * journal; each journal is carried out. The last journal is the point of no return. Before it
 * {@link Recovery} drops the journals, and after it carries them all out.
 */
public final class Committer {
  private final List<OutputLocation> outputs;
  private final Consumer<String> notices;

  /** Takes a phase's outputs, and whom to tell of bytes that are moved aside. */
  public Committer(List<OutputLocation> outputs, Consumer<String> notices) {
    this.outputs = outputs;
    this.notices = notices;
  }

  /** Names the folder in which a build is to prepare an output. */
  public static Staging stage(OutputLocation output, String buildId) {
    return new Staging(
        output, output.staging(buildId, output.shape() == OutputLocation.Shape.PARTITIONED));
  }

  /** Finishes or undoes what a stopped run was publishing, and removes dead staging. */
  public void recover() throws IOException {
    Recovery.recover(outputs, notices);
  }

  /**
   * Holds each output against its manifest, and changes nothing.
   *
   * @param recovered false to see the outputs as {@link #recover} would leave them
   */
  public List<Inspection> inspect(boolean recovered) throws IOException {
    List<Inspection> inspections = new ArrayList<>();
    for (OutputLocation output : outputs) {
      inspections.add(recovered ? Inspection.of(output) : Recovery.preview(output, outputs));
    }
    return inspections;
  }

  /**
   * Publishes the outputs of one build, and returns their manifests as stored. An output with no
   * staged result keeps its files and only gets the new manifest.
   *
   * @param stagings one for each output, already {@linkplain Staging#sync synced}
   */
  public List<Manifest> commit(List<Staging> stagings, List<Manifest> manifests)
      throws IOException {
    for (int i = 0; i < stagings.size(); i++) {
      stagings.get(i).checkHolds(manifests.get(i));
    }
    List<Swap> swaps = new ArrayList<>();
    for (int i = 0; i < stagings.size(); i++) {
      OutputLocation place = stagings.get(i).place();
      if (place.exists(place.manifest()) || Periods.isIndexed(place)) {
        place.storage().sync(place.meta());
      } else {
        syncUpwards(place.storage(), place.meta());
      }
      Periods.index(place);
      place.writeJournal(manifests.get(i));
      swaps.add(new Swap(place, manifests.get(i), notices));
    }
    for (Swap swap : swaps) {
      swap.exchange();
    }
    List<Manifest> published = new ArrayList<>();
    for (Swap swap : swaps) {
      published.add(swap.complete(true));
    }
    return published;
  }

  /**
   * Tells a reader of a path whether a commit is changing its files one by one. If the run that
   * began it has died, the commit is completed first, so that the reader finds the new output.
   *
   * @param path an output, or a partition of one
   * @return a text that differs after any such commit; empty while one is going on
   */
  public static Optional<String> settledState(Storage storage, String path) throws IOException {
    String output = path;
    while (!isKnownOutput(storage, output)) {
      if (!PathNames.name(output).contains("=")) {
        return Optional.of("");
      }
      output = PathNames.parent(output);
    }
    OutputLocation place =
        OutputLocation.of(storage, output, output, OutputLocation.Shape.FOLDER, null);
    Optional<FileEntry> marker = storage.stat(place.pathOf(OutputLocation.SUCCESS));
    Manifest journal = marker.isPresent() ? null : place.readOrNull(place.journal());
    if (journal == null || !place.of(journal).changesFileByFile() || isOneFile(journal)) {
      return Optional.of(stamp(marker) + stamp(storage.stat(place.manifest())));
    }
    try {
      Lock lock = storage.tryLock(place.lock(), "a reader").orElse(null);
      try (lock) {
        if (lock != null) {
          Recovery.recover(List.of(place.of(journal)), notice -> {});
        }
      }
    } catch (AccessDeniedException mayOnlyRead) {
      // The reader waits for the output's own pipeline, or gives up.
    }
    return Optional.empty();
  }

  /** A reader may be let into its input alone, and not into what lies beside it. */
  private static boolean isKnownOutput(Storage storage, String path) throws IOException {
    try {
      return storage.stat(OutputLocation.metaOf(path)).isPresent();
    } catch (AccessDeniedException onlyTheInput) {
      return false;
    }
  }

  private static String stamp(Optional<FileEntry> file) {
    return file.isEmpty()
        ? "none "
        : file.get().modified() + " " + file.get().inode() + " " + file.get().version() + " ";
  }

  private static boolean isOneFile(Manifest manifest) {
    return manifest.files().size() == 1 && manifest.files().get(0).name().isEmpty();
  }

  /** The folders above a first output may be new too. */
  private static void syncUpwards(Storage storage, String folder) throws IOException {
    try {
      storage.sync(folder);
    } catch (AccessDeniedException notOneOfOurs) {
      return;
    }
    String parent = PathNames.parent(folder);
    if (!parent.equals(folder) && !PathNames.parent(parent).equals(parent)) {
      syncUpwards(storage, parent);
    }
  }

  /** Stores a newer description of an output that has not changed. */
  public static void refresh(OutputLocation place, Manifest manifest) throws IOException {
    place.write(place.manifest(), manifest);
  }

  /** Deletes an intermediate. A file that Tap did not write stays where it is. */
  public static void retire(OutputLocation place, boolean keepManifest) throws IOException {
    Storage storage = place.storage();
    Map<String, FileState> written = Periods.written(place);
    Tree tree = Tree.at(storage, place.path());
    if (tree.takeMarker()) {
      storage.delete(PathNames.child(place.path(), OutputLocation.SUCCESS));
    }
    for (Map.Entry<String, FileEntry> file : tree.files().entrySet()) {
      FileState own = written.get(file.getKey());
      if (own != null && place.digests().isAsWritten(own, file.getValue())) {
        storage.delete(file.getValue().path());
      }
    }
    storage.deleteIfEmpty(place.path());
    if (!keepManifest) {
      storage.sync(place.parent());
      storage.delete(place.manifest());
    }
  }
}
