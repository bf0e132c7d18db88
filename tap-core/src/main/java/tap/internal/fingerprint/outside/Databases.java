package tap.internal.fingerprint.outside;

import java.util.List;
import java.util.Locale;

/** The files behind the JDBC URL of an embedded database. */
public final class Databases {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final String H2 = "jdbc:h2:";

  private Databases() {}

  /** The files that hold all that a URL gives access to; none if it is a server's, or unknown. */
  public static List<String> filesOf(String url) {
    if (PathText.isOpen(url) || url.toUpperCase(Locale.ROOT).contains(";INIT=")) {
      return List.of();
    } else if (url.startsWith(SQLITE)) {
      String path = local(url.substring(SQLITE.length()).split("\\?", -1)[0]);
      return path.isEmpty() ? List.of() : List.of(path, path + "-wal");
    } else if (url.startsWith(H2)) {
      String path = local(url.substring(H2.length()).split(";", -1)[0]);
      String home =
          path.startsWith("~") ? System.getProperty("user.home") + path.substring(1) : path;
      return path.isEmpty() ? List.of() : List.of(home + ".mv.db");
    }
    return List.of();
  }

  /** Empty for a database in memory or on a server, whose name starts with a scheme. */
  private static String local(String name) {
    String path = name.startsWith("file:") ? name.substring("file:".length()) : name;
    return path.startsWith(":") || path.indexOf(':') > 1 ? "" : path;
  }
}
