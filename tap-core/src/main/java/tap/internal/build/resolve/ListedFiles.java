package tap.internal.build.resolve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileSet;
import tap.internal.build.manifest.FileState;
import tap.internal.files.InputListing;
import tap.internal.storage.BlockDigest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The files of an input path, listed once for all the phases of a run, with the digests found out
 * since. Thread-safe.
 */
public final class ListedFiles {

  private final Storage storage;
  private final InputListing listing;
  private final String absolute;
  private final FileSet listed;
  private final @Nullable String[] digests;
  private @Nullable FileSet unchanged;

  private ListedFiles(Storage storage, InputListing listing) throws IOException {
    this.storage = storage;
    this.listing = listing;
    this.absolute = storage.absolute(listing.path());
    this.digests = new String[listing.files().size()];
    List<FileState> states = new ArrayList<>(digests.length);
    long latest = 0;
    for (FileEntry file : listing.files()) {
      states.add(FileState.of(listing.name(file), file, FileState.UNKNOWN));
      latest = Math.max(latest, file.changed());
    }
    this.listed = FileSet.of(states);
    // From here on, any write to one of these files shows in its change time.
    storage.awaitTickAfter(latest);
  }

  /** Wraps a listing that is already at hand. */
  public static ListedFiles of(Storage storage, InputListing listing) throws IOException {
    return new ListedFiles(storage, listing);
  }

  /** Lists a file, folder or glob. Another run's output is never caught halfway through a swap. */
  public static ListedFiles list(Storage storage, String path, boolean allowEmpty, boolean dryRun)
      throws IOException {
    return list(storage, path, allowEmpty, false, dryRun);
  }

  /** Lists a path that a phase opens itself, and that need not exist. */
  public static ListedFiles declared(Storage storage, String path, boolean dryRun)
      throws IOException {
    return list(storage, path, true, true, dryRun);
  }

  private static ListedFiles list(
      Storage storage, String path, boolean allowEmpty, boolean declared, boolean dryRun)
      throws IOException {
    Lister lister =
        new Lister() {
          @Override
          public InputListing list(Storage view) throws IOException {
            return declared
                ? DeclaredListing.of(view, path)
                : InputListing.list(view, path, allowEmpty);
          }
        };
    return list(storage, path, lister, dryRun);
  }

  /** Takes one listing of a path. */
  public interface Lister {
    InputListing list(Storage view) throws IOException;
  }

  /** Lists a path in a given way, again if another run publishes it meanwhile. */
  public static ListedFiles list(Storage storage, String path, Lister lister, boolean dryRun)
      throws IOException {
    return new ListedFiles(storage, new SettledListing(storage, path, dryRun).take(lister));
  }

  public InputListing listing() {
    return listing;
  }

  Storage storage() {
    return storage;
  }

  String absolute() {
    return absolute;
  }

  /** Returns a checksum of every file's name, size, times and inode. */
  public String stamp() {
    return listed.stamp();
  }

  /** Returns by path a text that changes whenever a file, or the given format, does. */
  public Map<String, String> versions(String format) {
    Map<String, String> versions = new HashMap<>();
    for (int i = 0; i < digests.length; i++) {
      FileState file = states().get(i);
      versions.put(
          listing.files().get(i).path(),
          format
              + " "
              + file.size()
              + " "
              + file.modified()
              + " "
              + file.changed()
              + " "
              + file.inode());
    }
    return versions;
  }

  /** Returns the listed files, without digests. */
  List<FileState> states() {
    return listed.files();
  }

  /** Returns a file's path as the user would write it. */
  String shown(String name) {
    boolean wasTheInput = listing.files().isEmpty() && PathNames.name(listing.path()).equals(name);
    return wasTheInput ? listing.path() : PathNames.child(listing.base(), name);
  }

  /** Returns the digest of the file at an index of the listing, if this run has learnt it. */
  public synchronized Optional<String> knownDigest(int index) {
    if (unchanged != null) {
      List<FileState> stored = unchanged.files();
      unchanged = null;
      for (int i = 0; i < stored.size(); i++) {
        learn(i, stored.get(i).digest());
      }
    }
    return Optional.ofNullable(digests[index]);
  }

  /** Returns the digest of the file at an index of the listing, reading the file if need be. */
  public String digest(int index) throws IOException {
    Optional<String> known = knownDigest(index);
    if (known.isPresent()) {
      return known.get();
    }
    String digest = BlockDigest.of(storage, listing.files().get(index));
    learn(index, digest);
    return digest;
  }

  /** Takes the digests of a stored listing with the same stamp, once one is asked for. */
  synchronized void learnLater(FileSet stored) {
    unchanged = stored;
  }

  synchronized void learn(int index, String digest) {
    if (!digest.equals(FileState.UNKNOWN) && !digest.equals(FileState.TORN)) {
      digests[index] = digest;
    }
  }

  /** Returns the listing with the digests known so far. */
  FileSet known() {
    List<FileState> files = new ArrayList<>(digests.length);
    for (int i = 0; i < digests.length; i++) {
      files.add(state(i, knownDigest(i).orElse(FileState.UNKNOWN)));
    }
    return FileSet.of(files);
  }

  FileState state(int index, String digest) {
    return FileState.of(states().get(index).name(), listing.files().get(index), digest);
  }
}
