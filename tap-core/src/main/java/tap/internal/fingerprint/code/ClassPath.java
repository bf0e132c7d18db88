package tap.internal.fingerprint.code;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds the jar or folder that a class or resource comes from, and notes what was looked for, so
 * that a later run can tell whether it would find the same.
 */
public final class ClassPath {
  private final Map<String, Origin> origins = new LinkedHashMap<>();
  private final Map<ClassLoader, List<Origin>> byLoader = new HashMap<>();
  private final Set<Origin> readAtStart = new HashSet<>();
  private final Set<String> consulted = new TreeSet<>();

  /**
   * The origin that the class's code source names, if it is a file. The loader is not asked: a
   * child-first loader may answer with its parent's class of the same name.
   */
  public @Nullable Origin originOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL location = source == null ? null : source.getLocation();
    return location == null ? null : holder(location, "", type.getClassLoader());
  }

  /** The origin of an entry that a loader found at a URL, if that is in a jar or folder. */
  public @Nullable Origin holder(URL url, String entry, @Nullable ClassLoader loader) {
    String path = decode(url.getPath());
    if (!path.endsWith(entry)) {
      return null;
    }
    path = path.substring(0, path.length() - entry.length());
    if (url.getProtocol().equals("file")) {
      return at(path, loader);
    }
    int scheme = path.indexOf(':');
    int end = path.indexOf('!');
    if (!url.getProtocol().equals("jar") || end < scheme || scheme < 0) {
      return null;
    }
    String jar = path.substring(scheme + 1, end);
    String inside = path.substring(end + 1);
    if (inside.equals("/") || inside.startsWith("/META-INF/versions/")) {
      return path.startsWith("file:") ? at(jar, loader) : null;
    }
    return nested(new File(jar), url.toString());
  }

  /** Spring Boot's loader has a URL handler that opens the jars and folders in its jar. */
  private @Nullable Origin nested(File outer, String url) {
    String root = url.substring(0, url.lastIndexOf("!/") + 2);
    try {
      if (!origins.containsKey(root) && outer.isFile()) {
        Origin origin = new Origin(outer, URI.create(root).toURL());
        origins.put(root, origin);
        readAtStart.add(origin);
      }
      return origins.get(root);
    } catch (IOException | IllegalArgumentException unknownHandler) {
      return null;
    }
  }

  /** Every place in which the loader finds an entry, in its order. */
  public List<URL> find(String entry, ClassLoader loader) {
    consult(entry);
    try {
      return Collections.list(loader.getResources(entry));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jars and folders of a loader and its parents. */
  public List<Origin> all(ClassLoader loader) {
    List<Origin> known = byLoader.get(loader);
    if (known != null) {
      return known;
    }
    Set<@Nullable Origin> found = new LinkedHashSet<>();
    // A manifest may name more jars than the loader was given.
    for (URL url : find(JarFile.MANIFEST_NAME, loader)) {
      found.add(holder(url, JarFile.MANIFEST_NAME, loader));
    }
    for (URL url : find("", loader)) {
      found.add(url.getProtocol().equals("file") ? holder(url, "", loader) : null);
    }
    for (ClassLoader each = loader; each != null; each = each.getParent()) {
      if (each instanceof URLClassLoader listed) {
        for (URL url : listed.getURLs()) {
          found.add(holder(url, "", each));
        }
      } else if (each.equals(ClassLoader.getSystemClassLoader())) {
        for (String path : System.getProperty("java.class.path", "").split(File.pathSeparator, 0)) {
          found.add(at(path, each));
        }
      }
    }
    List<Origin> all = new ArrayList<>();
    for (Origin origin : found) {
      if (origin != null) {
        all.add(origin);
      }
    }
    byLoader.put(loader, all);
    return all;
  }

  /** Text that differs when a loader is given other jars or folders. */
  public static String describe(ClassLoader loader) {
    StringBuilder text = new StringBuilder(new File("").getAbsolutePath());
    for (ClassLoader each = loader; each != null; each = each.getParent()) {
      if (each instanceof URLClassLoader listed) {
        text.append(Arrays.toString(listed.getURLs()));
      } else if (each.equals(ClassLoader.getSystemClassLoader())) {
        String classPath = System.getProperty("java.class.path", "");
        for (String path : classPath.split(File.pathSeparator, 0)) {
          text.append(path).append(new File(path).exists());
        }
        text.append(System.getProperty("jdk.module.path"));
      }
    }
    return text.toString();
  }

  /** Notes that the result depends on an entry, or on its absence. */
  public void consult(String entry) {
    consulted.add(entry);
  }

  /** Notes that the result depends on all entries in and below a folder that have an ending. */
  public void consultTree(String prefix, String ending) {
    consulted.add(prefix + ClassPathStamp.TREE + ending);
  }

  /** The jars and folders on disk that a loader has, and any others that were met. */
  public List<String> files(ClassLoader loader) {
    all(loader);
    Set<String> files = new LinkedHashSet<>();
    for (Origin origin : origins.values()) {
      files.add(origin.file.getPath());
    }
    return List.copyOf(files);
  }

  /** What was consulted so far. A package that no class folder has stands for its entries. */
  public List<String> consulted() {
    Set<String> entries = new LinkedHashSet<>();
    for (String entry : consulted) {
      String parent = entry.substring(0, entry.lastIndexOf('/') + 1);
      boolean inFolder = false;
      for (Origin origin : origins.values()) {
        inFolder |= origin.isFolder && new File(origin.file, parent).exists();
      }
      entries.add(inFolder ? entry : parent);
    }
    return List.copyOf(entries);
  }

  /** Whether the file behind an entry may be newer than what a loader took from it. */
  public boolean wasRebuilt(Origin origin, String entry, ClassLoader loader) {
    File file = origin.isFolder ? new File(origin.file, entry) : origin.file;
    long changedAt = FileStamps.changedAt(FileStamps.of(file));
    return LoadTime.isAfterLoading(changedAt, loader, readAtStart.contains(origin));
  }

  /** Closes the jars that were opened. They open again when next needed. */
  public void release() {
    for (Origin origin : origins.values()) {
      origin.release();
    }
  }

  private @Nullable Origin at(String path, @Nullable ClassLoader loader) {
    File file = new File(path).getAbsoluteFile();
    Origin known = origins.get(file.getPath());
    if (known != null || !file.exists() || path.endsWith(".java")) {
      return known;
    }
    Origin jar = unpackedFrom(file, loader);
    Origin origin = jar == null ? new Origin(file, null) : jar;
    origins.put(file.getPath(), origin);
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
          readAtStart.add(jar);
        }
        return jar;
      }
    }
    return null;
  }

  /** Undoes the escapes of a URL's path. */
  public static String decode(String path) {
    try {
      return path.indexOf('%') < 0
          ? path
          : URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return path;
    }
  }
}
