package tap.internal.plan;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.files.Glob;
import tap.internal.storage.LocalStorage;

/** A path as a list of names, with links and dots resolved, so that two spellings compare equal. */
public record PathName(String root, List<String> names) {
  public static PathName of(String path) {
    try {
      return parse(path);
    } catch (InvalidPathException e) {
      return new PathName(path, List.of()); // Listing or writing the path will report it.
    }
  }

  private static PathName parse(String path) {
    int scheme = path.indexOf("://");
    if (scheme > 0 && !path.startsWith("file:")) {
      int slash = path.indexOf('/', scheme + 3);
      return slash < 0
          ? new PathName(path, List.of())
          : new PathName(path.substring(0, slash), names(Path.of(path.substring(slash))));
    }
    String local = path.startsWith("file:") ? path.substring("file:".length()) : path;
    return new PathName("", names(real(Path.of(local).toAbsolutePath())));
  }

  private static Path real(Path path) {
    try {
      return Path.of(new LocalStorage().real(path.toString()));
    } catch (IOException e) {
      return path; // Listing or writing the path will report it, with more to say.
    }
  }

  private static List<String> names(Path path) {
    List<String> names = new ArrayList<>();
    for (Path name : path.normalize()) {
      names.add(name.toString());
    }
    return names;
  }

  // Written out, since the generated ones would add 35 ms to every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PathName path && root.equals(path.root) && names.equals(path.names);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }

  /** Whether {@code other} is this path or lies under it. */
  public boolean holds(PathName other) {
    return root.equals(other.root)
        && other.names.size() >= names.size()
        && other.names.subList(0, names.size()).equals(names);
  }

  /** Whether listing this file, folder or glob as an input would find files of {@code output}. */
  public boolean lists(PathName output) {
    if (!root.equals(output.root)) {
      return false;
    }
    for (int i = 0; i < output.names.size(); i++) {
      String name = output.names.get(i);
      boolean hidden = name.startsWith(".") || name.startsWith("_");
      if (i >= names.size()) {
        if (hidden) {
          return false;
        }
      } else if (names.get(i).equals("**")) {
        return listsAtAnyDepth(output, i);
      } else if (!names.get(i).equals(name) && (hidden || !Glob.matchesName(names.get(i), name))) {
        return false;
      }
    }
    // A glob that goes deeper than the output finds its parts only if its next name fits them.
    return names.size() <= output.names.size()
        || !Glob.isPattern(names.get(output.names.size() - 1))
        || Glob.matchesName(names.get(output.names.size()), "part-00000");
  }

  private boolean listsAtAnyDepth(PathName output, int depth) {
    String last = names.get(names.size() - 1);
    List<String> below = output.names.subList(depth, output.names.size());
    return below.stream().noneMatch(name -> name.startsWith(".") || name.startsWith("_"))
        && (Glob.matchesName(last, "part-00000")
            || below.stream().anyMatch(name -> Glob.matchesName(last, name)));
  }
}
