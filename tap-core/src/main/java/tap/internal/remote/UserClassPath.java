package tap.internal.remote;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** The jars and folders that hold the user's program, Tap, and what they need. */
public final class UserClassPath {
  private static final long MOST_FOLDER_BYTES = 1L << 30;

  private final Set<Path> entries = new LinkedHashSet<>();

  private UserClassPath() {}

  /** The entries of the loaders from the main class's up to Tap's. Above lie the cluster's own. */
  public static UserClassPath of(Class<?> mainClass) throws IOException {
    UserClassPath classPath = new UserClassPath();
    ClassLoader taps = UserClassPath.class.getClassLoader();
    for (ClassLoader each = mainClass.getClassLoader(); each != null; each = each.getParent()) {
      if (each instanceof URLClassLoader listed) {
        for (URL url : listed.getURLs()) {
          if (url.getProtocol().equals("file")) {
            classPath.add(pathOf(url));
          }
        }
      } else if (each.equals(ClassLoader.getSystemClassLoader())) {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
          classPath.add(Path.of(entry));
        }
      } else if (each.equals(mainClass.getClassLoader())) {
        throw new IOException(
            mainClass.getName()
                + " was not loaded from a jar or a folder, so it cannot be sent to the cluster."
                + " Compile it into a jar, and run that.");
      }
      if (each.equals(taps)) {
        break;
      }
    }
    return classPath;
  }

  private static Path pathOf(URL url) {
    try {
      return Path.of(url.toURI());
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return Path.of(url.getPath());
    }
  }

  private void add(Path given) throws IOException {
    Path entry = given.toAbsolutePath().normalize();
    // The folder into which "hadoop jar" unpacks a jar is followed by that jar.
    boolean unpacked = String.valueOf(entry.getFileName()).startsWith("hadoop-unjar");
    if (unpacked || !Files.exists(entry) || !entries.add(entry) || Files.isDirectory(entry)) {
      return;
    }
    String more;
    try (JarFile jar = new JarFile(entry.toFile())) {
      Manifest manifest = jar.getManifest();
      more = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
    } catch (ZipException notAJar) {
      entries.remove(entry);
      return;
    }
    for (StringTokenizer names = new StringTokenizer(more == null ? "" : more);
        names.hasMoreTokens(); ) {
      add(pathOf(resolve(entry, names.nextToken())));
    }
  }

  @SuppressWarnings("deprecation") // A manifest's entries need not be valid URIs.
  private static URL resolve(Path jar, String name) throws MalformedURLException {
    return new URL(jar.toUri().toURL(), name);
  }

  /** A loader in which the program's classes are new, as they are in a task. */
  URLClassLoader freshLoader() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** All but what the cluster has itself. Folders are packed into jars in {@code scratch}. */
  public List<Path> jarsToShip(Predicate<Path> provided, Path scratch) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Path entry : entries) {
      if (!provided.test(entry)) {
        jars.add(Files.isDirectory(entry) ? pack(entry, scratch) : entry);
      }
    }
    return jars;
  }

  private static Path pack(Path folder, Path scratch) throws IOException {
    List<Path> files;
    try (Stream<Path> tree = Files.walk(folder)) {
      files =
          tree.filter(file -> !("/" + nameIn(folder, file)).contains("/."))
              .filter(Files::isRegularFile)
              .toList();
    }
    if (files.stream().mapToLong(file -> file.toFile().length()).sum() > MOST_FOLDER_BYTES) {
      throw new IOException(
          "The folder "
              + folder
              + " is on the class path and holds more than 1 GB, too much to send to the cluster."
              + " Put the classes in a jar or in a folder of their own.");
    }
    Path jar = Files.createTempFile(Files.createDirectories(scratch), "classes", ".jar");
    try (JarOutputStream out =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      for (Path file : files) {
        out.putNextEntry(new JarEntry(nameIn(folder, file)));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  private static String nameIn(Path folder, Path file) {
    return folder.relativize(file).toString().replace(File.separatorChar, '/');
  }
}
