package tap.internal.build.resolve;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tap.internal.build.manifest.FileSet;
import tap.internal.build.manifest.FileState;
import tap.spi.FileEntry;

/** Holds an input's files against an earlier listing, and puts the difference into words. */
final class FileChanges {
  /** Copying tools keep a time to the microsecond, 100 nanoseconds, millisecond or second. */
  private static final long[] COPIED_PRECISIONS = {100, 1_000, 1_000_000, 1_000_000_000};

  private final ListedFiles now;
  private String first = "";
  private int count;

  private FileChanges(ListedFiles now) {
    this.now = now;
  }

  /** Describes the first change and counts the rest. Unchanged files' digests are passed on. */
  static Optional<String> between(FileSet earlier, ListedFiles now) throws IOException {
    if (earlier.stamp().equals(now.stamp())) {
      now.learnLater(earlier);
      return Optional.empty();
    }
    FileChanges changes = new FileChanges(now);
    changes.find(earlier.files());
    if (changes.count == 0) {
      return Optional.empty();
    }
    int more = changes.count - 1;
    String rest = more == 1 ? ", and 1 more file changed" : ", and " + more + " more files changed";
    return Optional.of(more == 0 ? changes.first : changes.first + rest);
  }

  private void find(List<FileState> earlier) throws IOException {
    Map<String, FileState> gone = new LinkedHashMap<>();
    for (FileState file : earlier) {
      gone.put(file.name(), file);
    }
    List<FileState> added = new ArrayList<>();
    for (int i = 0; i < now.states().size(); i++) {
      FileState file = now.states().get(i);
      FileState before = gone.remove(file.name());
      if (before == null) {
        added.add(file);
      } else {
        compare(before, i);
      }
    }
    Map<Long, FileState> goneByInode = new HashMap<>();
    for (FileState file : gone.values()) {
      goneByInode.put(file.inode(), file);
    }
    for (FileState file : added) {
      FileState source = goneByInode.remove(file.inode());
      if (source != null && source.size() == file.size() && source.modified() == file.modified()) {
        gone.remove(source.name());
        note(source.name(), "was renamed to " + now.shown(file.name()));
      } else {
        note(file.name(), "was added");
      }
    }
    for (String name : gone.keySet()) {
      note(name, "was deleted");
    }
  }

  private void compare(FileState before, int index) throws IOException {
    FileEntry file = now.listing().files().get(index);
    if (before.isUntouched(file)) {
      now.learn(index, before.digest());
    } else if (before.digest().equals(FileState.TORN)) {
      note(before.name(), "changed while the last run was reading it");
    } else if (before.size() == file.size() && hasSameTime(before, file)) {
      if (before.digest().equals(FileState.UNKNOWN)) {
        note(before.name(), "was replaced");
      } else if (!hasSameBytes(before, index)) {
        note(before.name(), "has new content under the same size and time");
      }
    } else if (file.modified() < before.modified()) {
      note(before.name(), "was replaced by an older file");
    } else if (count == 0 && before.size() == file.size() && hasSameBytes(before, index)) {
      note(before.name(), "was touched");
    } else {
      note(before.name(), "was modified");
    }
  }

  private static boolean hasSameTime(FileState before, FileEntry file) {
    boolean copied = before.inode() != file.inode() || before.changed() != file.changed();
    for (long precision : COPIED_PRECISIONS) {
      if (copied
          && file.modified() == before.modified() - Math.floorMod(before.modified(), precision)) {
        return true;
      }
    }
    return before.modified() == file.modified();
  }

  private boolean hasSameBytes(FileState before, int index) throws IOException {
    try {
      return !before.digest().equals(FileState.UNKNOWN)
          && before.digest().equals(now.digest(index));
    } catch (NoSuchFileException | EOFException changingRightNow) {
      return false;
    }
  }

  private void note(String name, String what) {
    if (count++ == 0) {
      first = "input " + now.shown(name) + " " + what;
    }
  }
}
