package tap.internal.storage;

import java.util.ArrayList;
import java.util.List;

/** The syntax of storage paths. Nothing here touches a file system. */
public final class PathNames {
  private PathNames() {}

  /** Returns a URI's scheme and authority, such as {@code hdfs://host:8020}; else "". */
  public static String root(String path) {
    int colon = path.indexOf(":/");
    // One letter is a Windows drive.
    if (colon < 2 || !Character.isLetter(path.charAt(0))) {
      return "";
    }
    for (int i = 1; i < colon; i++) {
      char c = path.charAt(i);
      if (!Character.isLetterOrDigit(c) && c != '+' && c != '-' && c != '.') {
        return "";
      }
    }
    if (!path.startsWith("//", colon + 1)) {
      return path.substring(0, colon + 1);
    }
    int slash = path.indexOf('/', colon + 3);
    return slash < 0 ? path : path.substring(0, slash);
  }

  /** Returns the path of {@code name}, which may have several segments or none, in a folder. */
  public static String child(String folder, String name) {
    if (name.isEmpty()) {
      return folder;
    }
    return folder.isEmpty() || folder.endsWith("/") ? folder.concat(name) : folder + '/' + name;
  }

  /** Returns the last segment. */
  public static String name(String path) {
    String trimmed = trimmed(path);
    return trimmed.substring(trimmed.lastIndexOf('/') + 1);
  }

  /** Returns the folder above: "" for a relative path of one segment, and a root for itself. */
  public static String parent(String path) {
    int start = root(path).length();
    String trimmed = trimmed(path);
    int slash = trimmed.lastIndexOf('/');
    if (slash < start) {
      return path.substring(0, start);
    }
    return trimmed.substring(0, slash == start ? slash + 1 : slash);
  }

  /** Returns how to reach one absolute path from a folder; the path itself on another storage. */
  public static String relative(String folder, String path) {
    if (!root(folder).equals(root(path))) {
      return path;
    }
    List<String> from = segments(folder);
    List<String> to = segments(path);
    int shared = 0;
    while (shared < Math.min(from.size(), to.size()) && from.get(shared).equals(to.get(shared))) {
      shared++;
    }
    return "../".repeat(from.size() - shared) + String.join("/", to.subList(shared, to.size()));
  }

  /** Undoes {@link #relative}. */
  public static String resolve(String folder, String relative) {
    if (!root(relative).isEmpty() || relative.startsWith("/")) {
      return relative;
    }
    String base = folder;
    int at = 0;
    for (; relative.startsWith("../", at); at += 3) {
      base = parent(base);
    }
    return child(base, relative.substring(at));
  }

  private static List<String> segments(String path) {
    List<String> segments = new ArrayList<>();
    for (String segment : path.substring(root(path).length()).split("/", -1)) {
      if (!segment.isEmpty()) {
        segments.add(segment);
      }
    }
    return segments;
  }

  private static String trimmed(String path) {
    int end = path.length();
    int least = root(path).length() + 1;
    while (end > least && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(0, end);
  }
}
