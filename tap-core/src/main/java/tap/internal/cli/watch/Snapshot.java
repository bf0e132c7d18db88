package tap.internal.cli.watch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tap.internal.storage.ForwardingStorage;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The inputs as one look found them, which is how an update sees them: without what arrived or was
 * appended since, and without what was unfinished. Readers stop at the size that they are told. An
 * object store needs no such view, since its files appear whole and are read by version.
 */
final class Snapshot {
  /** The input files, each with the size that may be read. */
  final Map<String, FileEntry> files = new HashMap<>();

  /** New files of which nothing can be read yet. */
  final Set<String> withheld = new HashSet<>();

  private final Map<String, Set<String>> folders = new HashMap<>();

  /** A storage that notes what the folders of inputs hold, as it lists them. */
  Storage recording(Storage storage, WatchedPaths paths) {
    if (storage.isObjectStore()) {
      return storage;
    }
    return new ForwardingStorage(storage) {
      @Override
      public List<FileEntry> list(String folder) throws IOException {
        List<FileEntry> children = super.list(folder);
        if (!paths.isOutput(folder)) {
          Set<String> known = folders.computeIfAbsent(folder, unused -> new HashSet<>());
          children.forEach(child -> known.add(child.path()));
        }
        return children;
      }
    };
  }

  /** A storage that shows the inputs as they were. */
  Storage over(Storage storage) {
    if (storage.isObjectStore()) {
      return storage;
    }
    return new ForwardingStorage(storage) {
      @Override
      public Optional<FileEntry> stat(String path) throws IOException {
        return withheld.contains(path)
            ? Optional.empty()
            : super.stat(path).map(Snapshot.this::asItWas);
      }

      @Override
      public List<FileEntry> list(String folder) throws IOException {
        Set<String> known = folders.get(folder);
        List<FileEntry> children = new ArrayList<>();
        for (FileEntry child : super.list(folder)) {
          boolean arrived =
              known != null && !known.contains(child.path()) && !child.name().startsWith(".");
          if (!arrived && !withheld.contains(child.path())) {
            children.add(asItWas(child));
          }
        }
        return children;
      }
    };
  }

  /** A file that did anything but grow is shown as it is, so that the run notices. */
  private FileEntry asItWas(FileEntry now) {
    FileEntry then = files.get(now.path());
    return then != null && then.inode() == now.inode() && then.size() < now.size() ? then : now;
  }
}
