package tap.internal.fingerprint.outside;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import tap.internal.files.Glob;

/** The files, folders and globs that a stage says its code opens. */
public record DeclaredFiles(List<String> paths) {

  /** Whether every path that a {@link PathText} stands for is declared. */
  public boolean cover(String text) {
    String known = PathText.knownPart(text);
    for (String path : known.isEmpty() ? List.<String>of() : paths) {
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
    for (Path part = declared;
        part != null && Glob.isPattern(part.toString());
        part = part.getParent()) {
      if (used.equals(part.getParent()) && (anyBelow || used.toFile().isDirectory())) {
        return true;
      }
    }
    return Glob.isPattern(declared.toString()) && Glob.covers(declared.toString(), used.toString());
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
