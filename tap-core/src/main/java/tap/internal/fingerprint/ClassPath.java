package tap.internal.fingerprint;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the jar or folder that a class or resource comes from. */
final class ClassPath {
  private final Map<File, Origin> origins = new HashMap<>();
  private final Set<Origin> unpacked = new HashSet<>();

  /**
   * The origin that the class's code source names, if it is a file. The loader is not asked: a
   * child-first loader may answer with its parent's class of the same name.
   */
  @Nullable Origin originOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    return location == null ? null : holder(location, "", type.getClassLoader());
  }

  /** The origin of an entry that a loader found at a URL, if it is a plain jar or folder. */
  @Nullable Origin holder(URL url, String entry, @Nullable ClassLoader loader) {
    String path = decode(url.getPath());
    if (!path.endsWith(entry)) {
      return null;
    }
    path = path.substring(0, path.length() - entry.length());
    if (url.getProtocol().equals("file")) {
      return at(path, loader);
    }
    int end = path.indexOf("!/");
    String inside = end < 0 ? path : path.substring(end + 2);
    boolean inJar =
        url.getProtocol().equals("jar")
            && path.startsWith("file:")
            && (inside.isEmpty() || inside.startsWith("META-INF/versions/"));
    return inJar ? at(path.substring("file:".length(), end), loader) : null;
  }

  /** Every origin in which the loader finds an entry, in its order. */
  List<Origin> holders(String entry, ClassLoader loader) {
    List<Origin> found = new ArrayList<>();
    for (URL url : find(entry, loader)) {
      addNew(found, holder(url, entry, loader));
    }
    return found;
  }

  static List<URL> find(String entry, ClassLoader loader) {
    try {
      return Collections.list(loader.getResources(entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jars and folders of a loader and its parents. */
  List<Origin> all(ClassLoader loader) {
    List<Origin> found = holders("META-INF/MANIFEST.MF", loader);
    for (ClassLoader each = loader; each != null; each = each.getParent()) {
      if (each instanceof URLClassLoader listed) {
        for (URL url : listed.getURLs()) {
          addNew(found, holder(url, "", each));
        }
      } else if (each.equals(ClassLoader.getSystemClassLoader())) {
        for (String path : System.getProperty("java.class.path", "").split(File.pathSeparator, 0)) {
          addNew(found, at(path, each));
        }
      }
    }
    return found;
  }

  private static void addNew(List<Origin> found, @Nullable Origin origin) {
    if (origin != null && !found.contains(origin)) {
      found.add(origin);
    }
  }

  /** Whether classes really come from a copy of this jar that was unpacked as the JVM started. */
  boolean wasUnpacked(Origin origin) {
    return unpacked.contains(origin);
  }

  void release() {
    for (Origin origin : origins.values()) {
      origin.release();
    }
  }

  private @Nullable Origin at(String path, @Nullable ClassLoader loader) {
    File file = new File(path).getAbsoluteFile();
    Origin known = origins.get(file);
    if (known != null || !file.exists() || path.endsWith(".java")) {
      return known;
    }
    Origin jar = unpackedFrom(file, loader);
    Origin origin = jar == null ? new Origin(file) : jar;
    origins.put(file, origin);
    return origin;
  }

  /** Hadoop's RunJar lists a temporary folder and then the jar that it unpacked there. */
  private @Nullable Origin unpackedFrom(File folder, @Nullable ClassLoader loader) {
    if (!folder.getName().startsWith("hadoop-unjar")
        || !(loader instanceof URLClassLoader listed)) {
      return null;
    }
    URL[] urls = listed.getURLs();
    for (int i = 0; i + 1 < urls.length; i++) {
      String next = decode(urls[i + 1].getPath());
      if (new File(decode(urls[i].getPath())).equals(folder) && new File(next).isFile()) {
        Origin jar = at(next, null);
        if (jar != null) {
          unpacked.add(jar);
        }
        return jar;
      }
    }
    return null;
  }

  private static String decode(String path) {
    try {
      return path.indexOf('%') < 0
          ? path
          : URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return path;
    }
  }
}
