package tap.internal.remote;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

/**
 * Reads a library's classes from the program's jar, to be defined in the program's loader ahead of
 * any use. They then win over a cluster's copies, since a loader looks at the classes that it has
 * before it asks its parent.
 */
public final class JarClasses {
  private JarClasses() {}

  /**
   * The classes whose entries match, by name, in the loader's own jar that has {@code anEntry}.
   * Each comes after its supertypes, which would otherwise be taken from the parent.
   */
  public static Map<String, byte[]> of(URLClassLoader loader, String anEntry, Pattern entries)
      throws IOException {
    Map<String, byte[]> ordered = new LinkedHashMap<>();
    for (URL url : Collections.list(loader.findResources(anEntry))) {
      if (ordered.isEmpty() && url.openConnection() instanceof JarURLConnection connection) {
        JarFile jar = connection.getJarFile();
        for (JarEntry entry : Collections.list(jar.entries())) {
          add(jar, entry.getName(), entries, ordered);
        }
      }
    }
    return ordered;
  }

  private static void add(JarFile jar, String entry, Pattern entries, Map<String, byte[]> ordered)
      throws IOException {
    if (!entries.matcher(entry).matches() || jar.getEntry(entry) == null) {
      return;
    }
    String name = entry.substring(0, entry.lastIndexOf('.')).replace('/', '.');
    if (!ordered.containsKey(name)) {
      byte[] bytes;
      try (InputStream in = jar.getInputStream(jar.getEntry(entry))) {
        bytes = in.readAllBytes();
      }
      ClassReader type = new ClassReader(bytes);
      add(jar, type.getSuperName() + ".class", entries, ordered);
      for (String implemented : type.getInterfaces()) {
        add(jar, implemented + ".class", entries, ordered);
      }
      ordered.put(name, bytes);
    }
  }
}
