package tap.internal.build.resolve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tap.internal.commit.OutputLocation;
import tap.internal.files.InputListing;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Lists a path that a phase opens itself. Its code may open any file in a folder, {@code .env} or
 * {@code _defaults} too, so only what tools leave lying about is skipped.
 */
final class DeclaredListing {
  private static final Set<String> LITTER = Set.of(OutputLocation.SUCCESS, ".DS_Store", ".git");
  private static final List<String> LITTER_ENDINGS = List.of(".tap", ".crc", ".swp");

  private final Storage storage;
  private final List<FileEntry> files = new ArrayList<>();
  private final Set<String> enteredLinks = new HashSet<>();

  private DeclaredListing(Storage storage) {
    this.storage = storage;
  }

  static InputListing of(Storage storage, String path) throws IOException {
    Optional<FileEntry> named = storage.stat(path);
    if (named.isEmpty() || !named.get().isFolder()) {
      return InputListing.list(storage, path, true);
    }
    DeclaredListing listing = new DeclaredListing(storage);
    listing.add(named.get());
    listing.files.sort(Comparator.comparing(FileEntry::path));
    return new InputListing(path, path, List.copyOf(listing.files));
  }

  private void add(FileEntry entry) throws IOException {
    if (entry.isFile()) {
      files.add(entry);
    } else if (entry.isFolder()
        && (!entry.link() || enteredLinks.add(storage.real(entry.path())))) {
      List<FileEntry> children = new ArrayList<>(storage.list(entry.path()));
      children.sort(Comparator.comparing(FileEntry::path));
      for (FileEntry child : children) {
        if (!isLitter(child.name())) {
          add(child);
        }
      }
    }
  }

  private static boolean isLitter(String name) {
    return LITTER.contains(name)
        || (name.startsWith(".") && LITTER_ENDINGS.stream().anyMatch(name::endsWith));
  }
}
