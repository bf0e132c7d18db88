package tap.internal.commit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Changes outputs and their manifests. The caller holds their locks.
 *
 * <p>A phase's outputs are published in three steps: their staged data is synced; each gets a
 * journal; each journal is carried out. The last journal is the point of no return. Before it
 * {@link Recovery} drops the journals, and after it carries them all out.
 */
public final class Publisher {
  private Publisher() {}

  /**
   * Publishes the outputs of one build, and returns their manifests as stored. An output with no
   * staged result keeps its files and only gets the new manifest.
   *
   * @param stagings one for each output, already {@linkplain Staging#sync synced}
   */
  public static List<Manifest> publish(
      List<Staging> stagings, List<Manifest> manifests, Consumer<String> notices)
      throws IOException {
    List<Swap> swaps = new ArrayList<>();
    for (int i = 0; i < stagings.size(); i++) {
      OutputLocation place = stagings.get(i).place();
      if (place.exists(place.manifest())) {
        place.storage().sync(place.meta());
      } else {
        syncUpwards(place.storage(), place.meta());
      }
      place.write(place.journal(), manifests.get(i));
      swaps.add(new Swap(place, manifests.get(i)));
    }
    for (Swap swap : swaps) {
      swap.exchange();
    }
    List<Manifest> published = new ArrayList<>();
    for (Swap swap : swaps) {
      published.add(swap.complete(true, notices));
    }
    return published;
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
    Map<String, FileState> written = Salvage.written(place);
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
