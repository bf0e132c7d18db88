package tap.internal.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestException;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Periods;
import tap.internal.storage.BlockDigest;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Tells whether an input file is an output of some Tap program: listed, unchanged, in a manifest
 * beside it.
 */
final class OwnFiles {
  /** After so many looks into one folder, it is cheaper to list it. */
  private static final int LOOKS_BEFORE_LISTING = 8;

  private final Storages storages;
  private final Map<String, String> realFolders = new HashMap<>();
  private final Map<String, Integer> looks = new HashMap<>();
  private final Map<String, Set<String>> listed = new HashMap<>();

  /** For each path that may be an output, the files that its manifests have, by name. */
  private final Map<String, Map<String, FileState>> outputs = new HashMap<>();

  OwnFiles(Storages storages) {
    this.storages = storages;
  }

  boolean includes(FileEntry file) throws IOException {
    Storage storage = storages.of(file.path());
    String path =
        file.link()
            ? storage.real(file.path())
            : PathNames.child(realFolder(storage, file), file.name());
    FileState written = filesOf(storage, path).get("");
    // A part is in its output's folder, or in partition folders below that.
    String folder = path;
    while (written == null
        && (folder.equals(path)
            ? PathNames.name(path).startsWith("part-")
            : PathNames.name(folder).contains("="))) {
      folder = PathNames.parent(folder);
      written = filesOf(storage, folder).get(PathNames.relative(folder, path));
    }
    return written != null
        && written.size() == file.size()
        && (written.isUntouched(file)
            || written.digest().equals(FileState.UNKNOWN)
            || written.digest().equals(BlockDigest.of(storage, file)));
  }

  private String realFolder(Storage storage, FileEntry file) throws IOException {
    String folder = PathNames.parent(storage.absolute(file.path()));
    String real = realFolders.get(folder);
    if (real == null) {
      real = storage.real(folder);
      realFolders.put(folder, real);
    }
    return real;
  }

  private Map<String, FileState> filesOf(Storage storage, String output) throws IOException {
    Map<String, FileState> files = outputs.get(output);
    if (files == null) {
      files = new HashMap<>();
      outputs.put(output, files);
      try {
        for (Manifest manifest :
            hasMeta(storage, output) ? Periods.all(storage, output) : List.<Manifest>of()) {
          for (FileState file : manifest.files()) {
            files.put(file.name(), file);
          }
        }
      } catch (ManifestException | AccessDeniedException unreadable) {
        // Then nothing vouches for the files.
      }
    }
    return files;
  }

  private boolean hasMeta(Storage storage, String output) throws IOException {
    String meta = OutputLocation.metaOf(output);
    String folder = PathNames.parent(meta);
    if (looks.merge(folder, 1, Integer::sum) <= LOOKS_BEFORE_LISTING) {
      return storage.stat(meta).isPresent();
    }
    Set<String> names = listed.get(folder);
    if (names == null) {
      names = new HashSet<>();
      for (FileEntry entry : storage.list(folder)) {
        names.add(entry.name());
      }
      listed.put(folder, names);
    }
    return names.contains(PathNames.name(meta));
  }
}
