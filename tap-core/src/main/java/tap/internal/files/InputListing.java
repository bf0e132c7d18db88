package tap.internal.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.ListedTree;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The files of an input at one moment.
 *
 * @param path the file, folder or glob, as declared
 * @param base the folder that all the files are below: the path itself, a file's folder, or the
 *     part of a glob before its first wildcard
 * @param files the files, ordered by path
 * @param links where each file or folder really is that was reached through a symbolic link, by its
 *     path
 */
public record InputListing(
    String path, String base, List<FileEntry> files, Map<String, String> links)
    implements Serializable {

  /** A listing in which no link was followed. */
  public InputListing(String path, String base, List<FileEntry> files) {
    this(path, base, files, Map.of());
  }

  /**
   * Lists a file, a folder and all below it, or a glob. A path that exists is never a glob. Names
   * that start with {@code .} or {@code _} are skipped unless the path spells that character out,
   * and so are half-copied files. A file that links lead to several times is listed once.
   *
   * @throws FileNotFoundException if there are no files and that is not allowed
   */
  public static InputListing list(Storage storage, String path, boolean allowEmpty)
      throws IOException {
    FileWalk walk = new FileWalk(new ListedTree(storage));
    Optional<FileEntry> named = storage.stat(path);
    String base = path;
    if (named.isPresent()) {
      walk.add(named.get());
      base = named.get().isFile() ? PathNames.parent(path) : path;
    } else if (Glob.isPattern(path)) {
      base = globBase(path);
      Optional<FileEntry> top = storage.stat(base);
      if (top.isPresent()) {
        for (String glob : Glob.alternatives(path.substring(base.length()))) {
          walk.addMatches(top.get(), Glob.segments(glob));
        }
      }
    }
    if (!walk.files.isEmpty() && (named.isEmpty() || named.get().isFolder())) {
      LakeTables.refuseIfInside(storage, base);
    }
    if (walk.files.isEmpty() && !allowEmpty) {
      throw new FileNotFoundException(whyEmpty(path, named.isPresent(), walk.skipped));
    }
    InputListing all = new InputListing(path, base, orderedAndDistinct(walk.files), walk.linked);
    return walk.linked.isEmpty() ? all : all.withEachFileOnce(storage);
  }

  /** Keeps a file under its own path if it has that, and else under the first link to it. */
  private InputListing withEachFileOnce(Storage storage) throws IOException {
    String realBase = storage.real(base);
    Set<String> seen = new HashSet<>();
    for (FileEntry file : files) {
      if (!links.containsKey(file.path())) {
        seen.add(PathNames.child(realBase, name(file)));
      }
    }
    List<FileEntry> once = new ArrayList<>();
    for (FileEntry file : files) {
      if (!links.containsKey(file.path()) || seen.add(links.get(file.path()))) {
        once.add(file);
      }
    }
    return new InputListing(path, base, Collections.unmodifiableList(once), links);
  }

  /**
   * A link through which this listing has, or would get, the files at a real path; null if none.
   */
  public @Nullable String linkTo(String real) {
    for (Map.Entry<String, String> link : links.entrySet()) {
      String target = link.getValue();
      boolean above =
          real.startsWith(target + "/") && !real.substring(target.length()).matches(".*/[._].*");
      if (above || (target + "/").startsWith(real + "/")) {
        return link.getKey();
      }
    }
    return null;
  }

  /** The folder that holds everything a glob can match; for any other path, that path. */
  public static String globBase(String path) {
    String base = path;
    int root = PathNames.root(path).length();
    while (Glob.isPattern(base.substring(root))) {
      base = PathNames.parent(base);
    }
    return base;
  }

  /** A file's name within the input, which stays the same when the input is moved. */
  public String name(FileEntry file) {
    String name = file.path();
    if (base.isEmpty() || !name.startsWith(base)) {
      return name;
    }
    return name.substring(base.length() + (name.startsWith("/", base.length()) ? 1 : 0));
  }

  /** The stored size of all the files. */
  public long bytes() {
    long sum = 0;
    for (FileEntry file : files) {
      sum += file.size();
    }
    return sum;
  }

  private static List<FileEntry> orderedAndDistinct(List<FileEntry> files) {
    files.sort(new ByPath());
    List<FileEntry> distinct = new ArrayList<>(files.size());
    String previous = "";
    for (FileEntry file : files) {
      if (!file.path().equals(previous)) {
        distinct.add(file);
      }
      previous = file.path();
    }
    return Collections.unmodifiableList(distinct);
  }

  private static String whyEmpty(String path, boolean exists, List<String> skipped) {
    String allow = " If it may be empty, declare the pipe with allowEmpty().";
    if (!skipped.isEmpty()) {
      return "The input "
          + path
          + " has no files to read: all of it was skipped, because names that start with . or _"
          + " are hidden, and half-copied files are left out ("
          + String.join(", ", skipped.stream().sorted().limit(3).toList())
          + (skipped.size() > 3 ? ", ..." : "")
          + "). Rename them, or name them in the input's path."
          + allow;
    }
    if (exists) {
      return "The input folder " + path + " has no files." + allow;
    }
    return "The input "
        + path
        + (Glob.isPattern(path) ? " matches no files." + allow : " does not exist.");
  }

  private static final class ByPath implements Comparator<FileEntry> {
    @Override
    public int compare(FileEntry a, FileEntry b) {
      return a.path().compareTo(b.path());
    }
  }
}
