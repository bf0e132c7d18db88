package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /**
   * For each file or folder that was reached through a symbolic link below the top, where it is.
   */
  final Map<String, String> linked = new LinkedHashMap<>();

  /** How many links below the top lead to the entry that is being visited. */
  private int links;

  FileWalk(Storage storage) {
    this.storage = storage;
  }

  /** Adds a file, or all files below a folder. */
  void add(FileEntry entry) throws IOException {
    if (links > 0 && (entry.isFile() || entry.link())) {
      linked.put(entry.path(), storage.real(entry.path()));
    }
    if (entry.isFile()) {
      if (entry.size() < 0) {
        throw new IOException(
            "The input "
                + entry.path()
                + " has no known length, so Tap could not tell whether it read all of it. Download it first");
      }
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
      visit(named.get(), child -> forEachMatch(child, rest, visitor));
    } else if (Glob.isPattern(segment)) {
      Pattern pattern = compile(segment);
      for (FileEntry child : children(entry)) {
        if (pattern.matcher(child.name()).matches()
            && (isHidden(segment)
                || (isUnfinished(child.name()) && segment.endsWith(lastExtension(child.name())))
                || !skips(child))) {
          visit(child, match -> forEachMatch(match, rest, visitor));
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
    for (FileEntry child : children(folder)) {
      if (!skips(child)) {
        visit(child, visitor);
      }
    }
    enteredLinks.remove(target);
  }

  private void visit(FileEntry child, Visitor visitor) throws IOException {
    links += child.link() ? 1 : 0;
    visitor.visit(child);
    links -= child.link() ? 1 : 0;
  }

  private List<FileEntry> children(FileEntry folder) throws IOException {
    List<FileEntry> children = storage.list(folder.path());
    for (FileEntry child : children) {
      if (child.isFolder()) {
        LakeTables.refuseIfMetadata(storage, child.path());
      }
    }
    return children;
  }

  private boolean skips(FileEntry entry) {
    String name = entry.name();
    // As in Spark, a folder such as _day=1 is a partition. Hive's drafts start with _tmp and a dot.
    boolean partition =
        entry.isFolder()
            && name.startsWith("_")
            && name.indexOf('=') > 1
            && !name.startsWith("_tmp.");
    return ((isHidden(name) && !partition) || isUnfinished(name)) && skipped.add(entry.path());
  }

  /**
   * Whether a name is one that Hadoop, browsers and other tools use while they copy or edit a file.
   */
  private static boolean isUnfinished(String name) {
    String last = lastExtension(name);
    return switch (last) {
      case "._COPYING_", ".crdownload", ".filepart", ".inprogress" -> true;
      case ".tmp" -> name.indexOf('.') < name.length() - last.length();
      case ".part", ".partial" ->
          lastExtension(name.substring(0, name.length() - last.length()))
              .matches("\\.[A-Za-z]\\w*");
      default -> name.startsWith("~$") || name.endsWith("~") || name.endsWith("_$folder$");
    };
  }

  private static String lastExtension(String name) {
    return name.substring(Math.max(0, name.lastIndexOf('.')));
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
