package tap.internal.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tap.internal.storage.ListedTree;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Judges an input path for each of the folders and files that its braces and wildcards name. */
public final class NamedFolders {
  private NamedFolders() {}

  /**
   * Refuses a listing in which one of the paths that braces spell out has no file. Braces beside a
   * wildcard or in an extension, as in {@code *.{csv,tsv}}, only say what may be there.
   */
  public static void requireEach(Storage storage, InputListing listing) throws IOException {
    if (listing.path().indexOf('{') < 0 || storage.stat(listing.path()).isPresent()) {
      return;
    }
    for (String path : spelledOut(listing.path())) {
      if (!anyFileIn(path, listing)) {
        throw new FileNotFoundException(
            "The input "
                + listing.path()
                + " has no files at "
                + path
                + ". If that may be so, declare the pipe with allowEmpty().");
      }
    }
  }

  private static boolean anyFileIn(String glob, InputListing listing) {
    String base = InputListing.globBase(glob);
    for (FileEntry file : listing.files()) {
      if ((file.path().startsWith(base) || base.contains("//")) && Glob.covers(glob, file.path())) {
        return true;
      }
    }
    return false;
  }

  private static List<String> spelledOut(String path) {
    for (int close = path.indexOf('}'); close >= 0; close = path.indexOf('}', close + 1)) {
      int open = path.lastIndexOf('{', close);
      int start = path.lastIndexOf('/', open) + 1;
      int slash = path.indexOf('/', close);
      String segment = open < 0 ? "" : path.substring(start, slash < 0 ? path.length() : slash);
      boolean optional =
          open < 0
              || path.indexOf('}', open) != close
              || hasWildcard(segment)
              || (slash < 0 && path.lastIndexOf('.', open) > start)
              || (slash < 0
                  && path.substring(open + 1, close).matches("(\\.[^,]*)?(,(\\.[^,]*)?)*"));
      if (!optional) {
        List<String> all = new ArrayList<>();
        for (String choice : Glob.alternatives(path.substring(open, close + 1))) {
          all.addAll(spelledOut(path.substring(0, open) + choice + path.substring(close + 1)));
        }
        return all;
      }
    }
    return List.of(path);
  }

  private static boolean hasWildcard(String text) {
    return Glob.isPattern(text.replace("{", ""));
  }

  /**
   * Returns the first folder of an input that lacks a marker file. Each folder that the path names
   * or matches needs its own, and so does the folder of each such file. Where a path ends in
   * nothing but patterns, as {@code 2026-12-30/*}{@code /*.gz} does, a marker above them stands for
   * all.
   */
  public static Optional<String> withoutMarker(Storage storage, String path, String marker)
      throws IOException {
    if (storage.stat(path).isEmpty()
        && Glob.isPattern(path)
        && endsInPatterns(path)
        && storage.stat(PathNames.child(InputListing.globBase(path), marker)).isPresent()) {
      return Optional.empty();
    }
    for (String each : storage.stat(path).isPresent() ? List.of(path) : spelledOut(path)) {
      for (String folder : foldersOf(storage, each)) {
        if (storage.stat(PathNames.child(folder, marker)).isEmpty()) {
          return Optional.of(folder);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean endsInPatterns(String path) {
    for (String segment : Glob.segments(path.substring(InputListing.globBase(path).length()))) {
      if (!Glob.isPattern(segment)) {
        return false;
      }
    }
    return true;
  }

  private static Set<String> foldersOf(Storage storage, String path) throws IOException {
    Optional<FileEntry> named = storage.stat(path);
    String base = InputListing.globBase(path);
    Optional<FileEntry> top = named.isPresent() ? Optional.empty() : storage.stat(base);
    List<FileEntry> matches = new ArrayList<>();
    if (named.isPresent()) {
      matches.add(named.get());
    } else if (top.isPresent()) {
      FileWalk walk = new FileWalk(new ListedTree(storage));
      for (String glob : Glob.alternatives(path.substring(base.length()))) {
        walk.forEachMatch(top.get(), Glob.segments(glob), matches::add);
      }
    }
    Set<String> folders = new TreeSet<>();
    for (FileEntry match : matches) {
      folders.add(match.isFolder() ? match.path() : PathNames.parent(match.path()));
    }
    return folders.isEmpty() ? Set.of(endsInPatterns(path) ? base : path) : folders;
  }
}
