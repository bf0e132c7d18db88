package tap.internal.storage;

import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * A commit that has not happened, for readers that are to see its result. All paths are real paths.
 *
 * @param arriving where each new file is staged, by the path that it will have
 * @param leaving the files that will be gone
 */
public record PendingFiles(NavigableMap<String, String> arriving, Set<String> leaving)
    implements Serializable {
  /** Returns a storage whose listings and reads show the result. */
  Storage over(Storage storage) {
    return new View(storage);
  }

  private final class View extends ForwardingStorage {
    View(Storage target) {
      super(target);
    }

    @Override
    public Optional<FileEntry> stat(String path) throws IOException {
      String real = real(path);
      String staged = arriving.get(real);
      if (staged != null) {
        return super.stat(staged).map(file -> file.at(path));
      }
      Optional<FileEntry> present = leaving.contains(real) ? Optional.empty() : super.stat(path);
      return present.isPresent() || arrivingIn(real).isEmpty()
          ? present
          : Optional.of(new FileEntry(path, FileEntry.Kind.FOLDER, false, 0, 0, 0, 0));
    }

    @Override
    public List<FileEntry> list(String folder) throws IOException {
      String real = real(folder);
      Map<String, FileEntry> children = new TreeMap<>();
      if (super.stat(folder).isPresent()) {
        for (FileEntry child : super.list(folder)) {
          if (!leaving.contains(PathNames.child(real, child.name()))) {
            children.put(child.name(), child);
          }
        }
      }
      Set<String> names = new TreeSet<>();
      for (String path : arrivingIn(real)) {
        names.add(path.substring(prefix(real).length()).split("/", -1)[0]);
      }
      for (String name : names) {
        stat(PathNames.child(folder, name)).ifPresent(child -> children.put(name, child));
      }
      return List.copyOf(children.values());
    }

    private Set<String> arrivingIn(String folder) {
      return arriving.subMap(prefix(folder), prefix(folder) + Character.MAX_VALUE).keySet();
    }

    private String prefix(String folder) {
      return folder.endsWith("/") ? folder : folder + "/";
    }

    @Override
    public SeekableByteChannel read(String path) throws IOException {
      return super.read(arriving.getOrDefault(real(path), path));
    }

    @Override
    public SeekableByteChannel read(FileEntry file, long end) throws IOException {
      return super.read(file.at(arriving.getOrDefault(real(file.path()), file.path())), end);
    }

    @Override
    public Optional<String> checksum(String path) throws IOException {
      return super.checksum(arriving.getOrDefault(real(path), path));
    }
  }
}
