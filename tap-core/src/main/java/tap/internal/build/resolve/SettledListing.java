package tap.internal.build.resolve;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tap.internal.build.manifest.FileState;
import tap.internal.commit.Committer;
import tap.internal.commit.OutputLocation;
import tap.internal.files.InputListing;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.ListedTree;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Lists a path until no other run has published in it meanwhile. The path may be an output, a
 * partition of one, or a folder of outputs.
 */
final class SettledListing {
  private static final int MOST_LISTINGS = 20;
  private static final long PAUSE_MILLIS = 25;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  private final Storage storage;
  private final String path;
  private final String top;

  /** A dry run neither waits for a commit that goes file by file, nor completes one. */
  private final boolean dryRun;

  SettledListing(Storage storage, String path, boolean dryRun) throws IOException {
    this.storage = storage;
    this.path = path;
    this.top = storage.real(InputListing.globBase(path));
    this.dryRun = dryRun;
  }

  InputListing take(ListedFiles.Lister lister) throws IOException {
    for (int attempt = 1; ; attempt++) {
      boolean last = attempt == MOST_LISTINGS;
      Optional<String> state = stateOf(top);
      Optional<FileEntry> before = storage.stat(top);
      boolean committing = state.isEmpty();
      if (!committing && !(last && isAway(before))) {
        try {
          OutputFinder view = new OutputFinder(storage);
          InputListing listing = lister.list(view);
          committing = anyIsCommitting(view);
          if (!committing && (last || !wasSwapped(before, state))) {
            return listing;
          }
        } catch (IOException e) {
          if (last || !(e instanceof NoSuchFileException || wasSwapped(before, state))) {
            throw e;
          }
        }
      }
      if (last) {
        throw new IOException(
            "The input "
                + path
                + " is the output of a run that stopped while publishing it. Run that pipeline again first.");
      }
      // Changing files one by one can take a while, and so can the lease of a run that died.
      pause(committing ? Math.min(PAUSE_MILLIS << attempt, LONGEST_PAUSE_MILLIS) : PAUSE_MILLIS);
    }
  }

  private Optional<String> stateOf(String output) throws IOException {
    return dryRun ? Optional.of("") : Committer.settledState(storage, output);
  }

  private boolean isAway(Optional<FileEntry> found) throws IOException {
    return found.isEmpty() && storage.stat(OutputLocation.journalOf(top)).isPresent();
  }

  private boolean anyIsCommitting(OutputFinder view) throws IOException {
    for (String output : view.outputs) {
      if (hasJournal(view, output) && stateOf(storage.real(output)).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasJournal(Storage view, String output) throws IOException {
    try {
      return view.stat(OutputLocation.journalOf(output)).isPresent();
    } catch (AccessDeniedException anotherUsers) {
      return false;
    }
  }

  private boolean wasSwapped(Optional<FileEntry> before, Optional<String> state)
      throws IOException {
    if (!state.equals(stateOf(top)) || isAway(before)) {
      return true;
    }
    Optional<FileEntry> after = storage.stat(top);
    boolean same =
        (before.isPresent() && after.isPresent())
            ? FileState.of("", before.get(), FileState.UNKNOWN).isUntouched(after.get())
            : (before.isEmpty() && after.isEmpty());
    return !same && storage.stat(OutputLocation.metaOf(top)).isPresent();
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
  }

  /** Notes the outputs in the folders that are listed. On an object store that takes no request. */
  private static final class OutputFinder extends ForwardingStorage {
    final List<String> outputs = new ArrayList<>();

    OutputFinder(Storage storage) {
      super(new ListedTree(storage));
    }

    @Override
    public List<FileEntry> list(String folder) throws IOException {
      List<FileEntry> children = super.list(folder);
      for (FileEntry child : children) {
        String output = child.isFolder() ? OutputLocation.outputOf(child.path()) : null;
        if (output != null) {
          outputs.add(output);
        }
      }
      return children;
    }
  }
}
