package tap.internal.fingerprint;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a stage says of the files that its code opens.
 *
 * @param paths files, folders and globs
 * @param parameters the values that its code may get for each key
 */
public record DeclaredFiles(List<String> paths, Map<String, List<String>> parameters) {
  /** For a stage that declares no file. */
  public static final DeclaredFiles NONE = new DeclaredFiles(List.of(), Map.of());

  /** Whether every path that a {@link PathText} stands for is declared. */
  boolean cover(String text) {
    if (text.equals(PathText.INPUT)) {
      return true;
    }
    String known = PathText.knownPart(text);
    if (known.isEmpty() || known.contains(PathText.INPUT)) {
      return false;
    }
    for (String path : paths) {
      try {
        if (covers(local(path), local(known), PathText.isOpen(text))) {
          return true;
        }
      } catch (IllegalArgumentException notAPath) {
        // It is not covered by this one.
      }
    }
    return false;
  }

  private static boolean covers(Path declared, Path used, boolean anyBelow) {
    if (used.startsWith(declared) || real(used).startsWith(real(declared))) {
      return true;
    }
    // Code that lists the folder of a glob is taken to pick the files that match.
    for (Path part = declared; part != null && isGlob(part); part = part.getParent()) {
      if (used.equals(part.getParent()) && (anyBelow || used.toFile().isDirectory())) {
        return true;
      }
    }
    for (Path part = used; part != null && isGlob(declared); part = part.getParent()) {
      if (FileSystems.getDefault().getPathMatcher("glob:" + declared).matches(part)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isGlob(Path path) {
    return path.toString().chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  private static Path local(String path) {
    String plain = path.startsWith("file:") ? path.substring("file:".length()) : path;
    return Path.of(plain).toAbsolutePath().normalize();
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      return path;
    }
  }
}
