package tap.internal.commit;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tap.internal.storage.ListedTree;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Everything at a path, found without following a link. Names are relative to the path, and "" is
 * the path itself.
 *
 * @param files whatever is neither a folder nor hidden
 * @param hidden files and folders whose names start with a dot; such folders are not entered
 * @param folders the other folders
 */
record Tree(
    TreeMap<String, FileEntry> files,
    Map<String, FileEntry> hidden,
    TreeMap<String, FileEntry> folders) {

  static Tree at(Storage storage, String path) throws IOException {
    Tree tree = new Tree(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    Optional<FileEntry> root = storage.stat(path);
    if (root.isPresent()) {
      try {
        tree.add(new ListedTree(storage), "", root.get());
      } catch (NoSuchFileException replacedMeanwhile) {
        // Only a look taken without the lock can meet this, and that look decides nothing.
      }
    }
    return tree;
  }

  /** Returns what is at some names below a path, at a cost that the other files do not add to. */
  static Tree of(Storage storage, String path, Collection<String> names) throws IOException {
    Tree tree = new Tree(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    Optional<FileEntry> root = storage.stat(path);
    if (root.isPresent() && root.get().isFolder()) {
      tree.folders.put("", root.get());
      for (String name : names) {
        Optional<FileEntry> file =
            name.isEmpty() ? Optional.empty() : storage.stat(PathNames.child(path, name));
        if (file.isPresent()) {
          tree.files.put(name, file.get());
        }
      }
    } else if (root.isPresent()) {
      tree.files.put("", root.get());
    }
    return tree;
  }

  private void add(Storage storage, String name, FileEntry entry) throws IOException {
    if (!entry.isFolder() || entry.link()) {
      files.put(name, entry);
      return;
    }
    folders.put(name, entry);
    for (FileEntry child : storage.list(entry.path())) {
      String childName = PathNames.child(name, child.name());
      if (child.name().startsWith(".")) {
        hidden.put(childName, child);
      } else {
        add(storage, childName, child);
      }
    }
  }

  /** Takes the empty {@code _SUCCESS} out of the files, and returns whether it was there. */
  boolean takeMarker() {
    FileEntry marker = files.get(OutputLocation.SUCCESS);
    boolean empty = marker != null && marker.isFile() && !marker.link() && marker.size() == 0;
    if (empty) {
      files.remove(OutputLocation.SUCCESS);
    }
    return empty;
  }
}
