package tap.internal.fingerprint.outside;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.code.ClassPath;

/**
 * Sets of texts that a value may be, with what code does to build paths from them. A text that ends
 * in {@link #ANY} stands for all that start like it. A container is the set of its members.
 */
public final class PathText {
  static final String ANY = "\0";

  /** The path of the file being mapped, which is tracked as an input. */
  static final String INPUT = "\2";

  /** A resource, which counts where it is looked up, or a temporary file that the code made. */
  static final String ACCOUNTED = "\3";

  /**
   * Starts a relative path that the code has made absolute. It still follows the current folder, as
   * on a cluster, so {@link #tidy} makes it relative again.
   */
  private static final String HERE =
      new File("").getAbsolutePath().replace(File.separatorChar, '/') + "/./";

  public static final Set<String> UNKNOWN = Set.of(ANY);
  static final int MOST_TEXTS = 2_000;
  private static final int MOST_NESTING = 4;

  private PathText() {}

  public static boolean isOpen(String text) {
    return text.endsWith(ANY);
  }

  /** The path itself, or the folder that an open one lies in; empty if there is none. */
  public static String knownPart(String text) {
    if (text.contains(INPUT) || text.contains(ACCOUNTED)) {
      return "";
    }
    return isOpen(text) ? text.substring(0, text.lastIndexOf('/') + 1) : text;
  }

  /** Whether a text stands for a file that needs no tracking of its own. */
  public static boolean isAccounted(String text) {
    return text.equals(INPUT) || (text.startsWith(ACCOUNTED) && !text.contains("/.."));
  }

  /** The path that a path or a URL names on this machine; null if it names none. */
  public static @Nullable String local(String text) {
    if (text.startsWith("file:")) {
      return ClassPath.decode(text.replaceFirst("^file:(//(localhost)?(?=/))?", ""));
    }
    return text.matches("(?s)(\\w{2,}://|jar:).*") ? null : text;
  }

  /** A path without needless steps; empty if it is the current folder or no path at all. */
  public static String tidy(String path) {
    try {
      return Path.of(path.startsWith(HERE) ? path.substring(HERE.length()) : path)
          .normalize()
          .toString();
    } catch (InvalidPathException e) {
      return "";
    }
  }

  public static Set<String> of(@Nullable Object value) {
    Set<String> texts = new TreeSet<>();
    add(value, texts, 0);
    return limited(texts);
  }

  private static void add(@Nullable Object value, Set<String> texts, int depth) {
    if (value == null || texts.size() > MOST_TEXTS) {
      return;
    }
    Collection<?> members = depth < MOST_NESTING ? membersOf(value) : null;
    if (members != null) {
      members.forEach(member -> add(member, texts, depth + 1));
    } else if (value instanceof String
        || value instanceof Number
        || value instanceof Character
        || value instanceof Boolean
        || value instanceof Enum<?>
        || value instanceof URL
        || value instanceof Path
        || value instanceof File
        || value instanceof URI
        || value.getClass().getPackageName().equals("java.time")) {
      String text = value.toString().replace(File.separatorChar, '/');
      texts.add(text.isEmpty() && value instanceof Path ? "." : text);
    } else {
      texts.add(value instanceof Class<?> type ? type.getName() : ANY);
    }
  }

  private static @Nullable Collection<?> membersOf(Object value) {
    if (value instanceof Object[] array) {
      return Arrays.asList(array);
    } else if (value instanceof Map<?, ?> map) {
      return map.values();
    } else if (value instanceof Optional<?> optional) {
      return optional.stream().toList();
    }
    return value instanceof Collection<?> members ? members : null;
  }

  private static Set<String> limited(Set<String> texts) {
    return texts.size() > MOST_TEXTS ? UNKNOWN : texts;
  }

  static Set<String> union(List<Set<String>> sets) {
    Set<String> all = new TreeSet<>();
    sets.forEach(all::addAll);
    return limited(all);
  }

  static Set<String> concat(Set<String> starts, Set<String> ends) {
    Set<String> all = new TreeSet<>();
    for (String start : starts) {
      for (String end : (long) starts.size() * ends.size() > MOST_TEXTS ? UNKNOWN : ends) {
        all.add(isOpen(start) ? start : start + end);
      }
    }
    return all;
  }

  static Set<String> join(Set<String> folders, Set<String> names) {
    return concat(concat(folders, Set.of("/")), names);
  }

  /** As {@link Path#resolve}, where an absolute path takes the folder's place. */
  static Set<String> resolve(Set<String> folders, Set<String> names) {
    Set<String> relative = new TreeSet<>();
    Set<String> absolute = new TreeSet<>();
    names.forEach(name -> (name.startsWith("/") ? absolute : relative).add(name));
    return union(List.of(join(dotIfEmpty(folders), relative), absolute));
  }

  static Set<String> absolute(Set<String> paths) {
    Set<String> all = new TreeSet<>();
    for (String path : dotIfEmpty(paths)) {
      boolean relative =
          path.charAt(0) > ACCOUNTED.charAt(0) && !new File(knownPart(path)).isAbsolute();
      all.add(relative && path.equals(local(path)) ? HERE + path : path);
    }
    return all;
  }

  /** The empty path is the current folder, and so must not become the root when it is added to. */
  static Set<String> dotIfEmpty(Set<String> paths) {
    return union(paths.stream().map(path -> Set.of(path.isEmpty() ? "." : path)).toList());
  }

  static Set<String> parents(Set<String> paths) {
    return each(paths, path -> Set.of(path + "/.."));
  }

  /** Applies a function to the texts that are wholly known. */
  static Set<String> each(Set<String> texts, Function<String, Set<String>> function) {
    return union(
        texts.stream().map(text -> isOpen(text) ? UNKNOWN : function.apply(text)).toList());
  }

  /** Puts arguments in the places of a mark. */
  static Set<String> fill(String pattern, String mark, List<Set<String>> arguments) {
    String[] pieces = pattern.split(mark, -1);
    Set<String> texts = Set.of(pieces[0]);
    for (int i = 1; i < pieces.length; i++) {
      texts = concat(texts, i <= arguments.size() ? arguments.get(i - 1) : UNKNOWN);
      texts = concat(texts, Set.of(pieces[i]));
    }
    return texts;
  }
}
