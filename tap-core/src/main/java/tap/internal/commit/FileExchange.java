package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Commits staged files one by one: a period's share of a folder that other periods stay in, or any
 * output on an object store. The marker goes first, then the old files; then the new ones arrive,
 * and the marker last. So no row is ever there twice, and the marker vouches for a whole output. It
 * can start again from any point at which it was stopped.
 */
final class FileExchange {
  private final OutputLocation place;
  private final Storage storage;
  private final Manifest next;
  private final Salvage salvage;
  private final Map<String, FileEntry> staged;
  private final @Nullable FileEntry stagedMarker;
  private final String marker;

  private final String cleared;

  FileExchange(Staging staging, Manifest next, Salvage salvage) throws IOException {
    this.place = staging.place();
    this.storage = place.storage();
    this.next = next;
    this.salvage = salvage;
    this.staged = staging.files();
    this.stagedMarker = staged.remove(OutputLocation.SUCCESS);
    this.marker = place.pathOf(OutputLocation.SUCCESS);
    this.cleared = staging.cleared();
  }

  boolean hasBegun() throws IOException {
    return staged.size() < next.files().size()
        || place.exists(cleared)
        || (stagedMarker != null && place.exists(place.path()) && !place.exists(marker));
  }

  /** Returns false if there was nothing left to do. */
  boolean carryOut() throws IOException {
    if (staged.isEmpty() && stagedMarker == null) {
      return false;
    }
    Map<String, FileEntry> old =
        storage.isObjectStore() && place.exists(cleared) ? Map.of() : oldFiles();
    Set<String> changing = new HashSet<>(old.keySet());
    changing.addAll(staged.keySet());
    boolean oneStep = changing.size() <= 1 && (stagedMarker == null || !old.containsKey(""));
    if (!oneStep
        && !old.containsKey("")
        && !old.containsKey(OutputLocation.SUCCESS)
        && place.exists(marker)) {
      storage.delete(marker);
      storage.sync(place.path());
    }
    salvage.keepForeign(old);
    if (!oneStep || staged.isEmpty()) {
      remove(old);
    }
    if (storage.isObjectStore()) {
      storage.create(cleared).close();
    }
    add();
    removeEmptyFolders();
    if (stagedMarker != null && !place.exists(marker)) {
      Salvage.move(storage, stagedMarker.path(), place.path(), OutputLocation.SUCCESS);
    }
    return true;
  }

  /** Returns the files that the replaced manifests name, and whatever else is in the way. */
  private Map<String, FileEntry> oldFiles() throws IOException {
    Set<String> replaced = Periods.replaced(place);
    Tree tree;
    if (place.period() == null) {
      tree = Tree.at(storage, place.path());
    } else {
      Set<String> names = new HashSet<>(Periods.written(place).keySet());
      names.addAll(staged.keySet());
      names.add(OutputLocation.SUCCESS);
      if (anyIsDamaged(replaced)) {
        for (String name : Tree.at(storage, place.path()).files().keySet()) {
          if (PeriodFiles.belongsTo(replaced, name)) {
            names.add(name);
          }
        }
      }
      tree = Tree.of(storage, place.path(), names);
    }
    tree.takeMarker();
    for (FileState file : next.files()) {
      if (!staged.containsKey(file.name())) {
        tree.files().remove(file.name()); // It has arrived.
      }
    }
    return tree.files();
  }

  private boolean anyIsDamaged(Set<String> labels) throws IOException {
    for (String label : labels) {
      if (place.exists(place.manifest(label)) && place.readOrNull(place.manifest(label)) == null) {
        return true;
      }
    }
    return false;
  }

  private void remove(Map<String, FileEntry> old) throws IOException {
    List<String> paths = new ArrayList<>();
    for (FileEntry file : old.values()) {
      paths.add(file.path());
    }
    storage.deleteAll(paths);
    for (String folder : foldersOf(paths)) {
      storage.sync(folder);
    }
  }

  private void add() throws IOException {
    Map<String, String> moves = new LinkedHashMap<>();
    for (Map.Entry<String, FileEntry> file : staged.entrySet()) {
      moves.put(file.getValue().path(), place.pathOf(file.getKey()));
    }
    for (String folder : foldersOf(moves.values())) {
      Salvage.createDurably(storage, folder);
    }
    storage.renameAll(moves);
    List<String> all = new ArrayList<>();
    for (FileState file : next.files()) {
      all.add(place.pathOf(file.name()));
    }
    for (String folder : foldersOf(all)) {
      storage.sync(folder);
    }
  }

  /** Removes the partitions that only the replaced files were in. */
  private void removeEmptyFolders() throws IOException {
    if (storage.isObjectStore()) {
      return;
    }
    TreeSet<String> folders = new TreeSet<>();
    for (String name : Periods.written(place).keySet()) {
      for (String folder = PathNames.parent(name);
          !folder.isEmpty();
          folder = PathNames.parent(folder)) {
        folders.add(folder);
      }
    }
    for (String folder : folders.descendingSet()) {
      storage.deleteIfEmpty(place.pathOf(folder));
    }
  }

  private static Set<String> foldersOf(Collection<String> paths) {
    Set<String> folders = new TreeSet<>();
    for (String path : paths) {
      folders.add(PathNames.parent(path));
    }
    return folders;
  }
}
