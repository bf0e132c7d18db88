package tap.internal.commit;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.FileState;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Takes out of a replaced output, before it is deleted, every byte that Tap did not write. */
final class Salvage {
  private final OutputLocation place;
  private final Storage storage;
  private final String aside;
  private final Consumer<String> notices;

  Salvage(OutputLocation place, Build replacement, Consumer<String> notices) {
    Instant when = Instant.ofEpochMilli(replacement.finished()).truncatedTo(ChronoUnit.SECONDS);
    this.place = place;
    this.storage = place.storage();
    this.aside = asideOf(place, when.toString().replace(":", "") + "-" + replacement.id());
    this.notices = notices;
  }

  static String asideOf(OutputLocation place, String name) {
    return PathNames.child(place.meta(), "aside/" + name);
  }

  /** Moves hidden files into the new output and edited ones aside. What is left is Tap's own. */
  void sort(String old) throws IOException {
    Tree tree = Tree.at(storage, old);
    tree.takeMarker();
    boolean isFolder = storage.stat(place.path()).filter(FileEntry::isFolder).isPresent();
    for (Map.Entry<String, FileEntry> hidden : tree.hidden().entrySet()) {
      if (isFolder && !place.exists(place.pathOf(hidden.getKey()))) {
        move(storage, hidden.getValue().path(), place.path(), hidden.getKey());
      } else {
        tree.files().put(hidden.getKey(), hidden.getValue());
      }
    }
    keepForeign(tree.files());
  }

  /**
   * Moves aside those of some files, by name, that are not as Tap wrote them, and leaves the rest.
   */
  void keepForeign(Map<String, FileEntry> files) throws IOException {
    Map<String, FileState> written = Periods.written(place);
    int moved = 0;
    for (Map.Entry<String, FileEntry> file : List.copyOf(files.entrySet())) {
      FileState own = written.get(file.getKey());
      if (own != null && place.digests().isAsWritten(own, file.getValue())) {
        continue;
      }
      String name = file.getKey().isEmpty() ? PathNames.name(place.path()) : file.getKey();
      while (place.exists(PathNames.child(aside, name))) {
        name += "+";
      }
      if (moved == 0 && storage.stat(place.path()).filter(FileEntry::isFolder).isPresent()) {
        createDurably(storage, aside);
        storage.copyPermissions(place.path(), aside);
      }
      move(storage, file.getValue().path(), aside, name);
      moved++;
      if (!written.isEmpty()) {
        String was = PathNames.child(place.label(), file.getKey());
        notices.accept(was + " was edited, and is moved aside to " + PathNames.child(aside, name));
      }
    }
    if (moved > 0 && written.isEmpty()) {
      notices.accept("The previous " + place.label() + " is moved aside to " + aside);
    }
  }

  /** Moves a file to {@code name} under a folder, making its new folders durable first. */
  static void move(Storage storage, String from, String folder, String name) throws IOException {
    String to = PathNames.child(folder, name);
    createDurably(storage, PathNames.parent(to));
    storage.rename(from, to);
    storage.sync(PathNames.parent(to));
  }

  static void createDurably(Storage storage, String folder) throws IOException {
    if (!storage.isObjectStore() && storage.stat(folder).isEmpty()) {
      String parent = PathNames.parent(folder);
      createDurably(storage, parent);
      storage.createFolder(folder);
      storage.sync(parent);
    }
  }
}
