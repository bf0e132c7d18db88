package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Collects the files below folders and globs, and remembers what it skipped. */
final class FileWalk {
  private final Storage storage;
  private final Set<String> enteredLinks = new HashSet<>();
  final List<FileEntry> files = new ArrayList<>();
  final List<String> skipped = new ArrayList<>();

  FileWalk(Storage storage) {
    this.storage = storage;
  }

  /** Adds a file, or all files below a folder. */
  void add(FileEntry entry) throws IOException {
    if (entry.isFile()) {
      files.add(entry);
    } else if (entry.isFolder()) {
      forEachChild(entry, this::add);
    } else {
      throw new IOException(
          "The input "
              + entry.path()
              + (entry.kind() == FileEntry.Kind.BROKEN_LINK
                  ? " is a symbolic link to nothing. Repair or remove it"
                  : " is a device, socket or named pipe. Save its content to a file first"));
    }
  }

  /** Adds what the segments of a glob match, starting at an entry. */
  void addMatches(FileEntry entry, List<String> segments) throws IOException {
    forEachMatch(entry, segments, this::add);
  }

  /** Visits the files and folders that the segments of a glob match, starting at an entry. */
  void forEachMatch(FileEntry entry, List<String> segments, Visitor visitor) throws IOException {
    if (segments.isEmpty()) {
      visitor.visit(entry);
      return;
    }
    if (!entry.isFolder()) {
      return;
    }
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (segment.equals("**")) {
      forEachMatch(entry, rest, visitor);
      if (!rest.isEmpty()) {
        forEachChild(entry, child -> forEachMatch(child, segments, visitor));
      }
      return;
    }
    Optional<FileEntry> named = storage.stat(PathNames.child(entry.path(), segment));
    if (named.isPresent()) {
      forEachMatch(named.get(), rest, visitor);
    } else if (Glob.isPattern(segment)) {
      Pattern pattern = compile(segment);
      for (FileEntry child : storage.list(entry.path())) {
        if (pattern.matcher(child.name()).matches() && (isHidden(segment) || !skips(child))) {
          forEachMatch(child, rest, visitor);
        }
      }
    }
  }

  private static Pattern compile(String segment) throws IOException {
    try {
      return Glob.compile(segment);
    } catch (PatternSyntaxException e) {
      throw new IOException(segment + " is not a valid glob: " + e.getDescription(), e);
    }
  }

  interface Visitor {
    void visit(FileEntry child) throws IOException;
  }

  private void forEachChild(FileEntry folder, Visitor visitor) throws IOException {
    String target = folder.link() ? storage.real(folder.path()) : "";
    if (folder.link() && !enteredLinks.add(target)) {
      throw new IOException(
          "The input " + folder.path() + " is a symbolic link to a folder above it. Remove it");
    }
    for (FileEntry child : storage.list(folder.path())) {
      if (!skips(child)) {
        visitor.visit(child);
      }
    }
    enteredLinks.remove(target);
  }

  private boolean skips(FileEntry entry) {
    return isHidden(entry.name()) && skipped.add(entry.path());
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
