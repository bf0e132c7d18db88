package tap.internal.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * A view for one walk over a storage. Where the storage lists a whole tree in one call, as an
 * object store does, the folders below the first one listed are answered from that call.
 */
public final class ListedTree extends ForwardingStorage {
  private final Storage storage;
  private final Map<String, List<FileEntry>> folders = new HashMap<>();
  private final Map<String, FileEntry> entries = new HashMap<>();

  /** Starts a view, which one thread may use. */
  public ListedTree(Storage storage) {
    super(storage);
    this.storage = storage;
  }

  @Override
  public Optional<FileEntry> stat(String path) throws IOException {
    FileEntry known = entries.get(path);
    return known != null || folders.containsKey(key(PathNames.parent(path)))
        ? Optional.ofNullable(known)
        : storage.stat(path);
  }

  @Override
  public List<FileEntry> list(String folder) throws IOException {
    if (!folders.containsKey(key(folder))) {
      Optional<List<FileEntry>> tree = storage.listTree(folder);
      if (tree.isEmpty()) {
        return storage.list(folder);
      }
      folders.put(key(folder), new ArrayList<>());
      for (FileEntry file : tree.get()) {
        add(file);
      }
    }
    return List.copyOf(requireNonNull(folders.get(key(folder))));
  }

  private void add(FileEntry entry) {
    entries.putIfAbsent(entry.path(), entry);
    String parent = entry.path().substring(0, entry.path().lastIndexOf('/'));
    List<FileEntry> siblings = folders.get(key(parent));
    if (siblings == null) {
      siblings = new ArrayList<>();
      folders.put(key(parent), siblings);
      add(new FileEntry(parent, FileEntry.Kind.FOLDER, false, 0, 0, 0, 0));
    }
    siblings.add(entry);
  }

  private static String key(String folder) {
    return folder.endsWith("/") ? folder : folder + "/";
  }
}
