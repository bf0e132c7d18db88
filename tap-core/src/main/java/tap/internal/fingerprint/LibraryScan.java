package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Lists what a library needs from outside itself, from its classes' constant pools. Each need is a
 * letter for its kind and then a name.
 */
final class LibraryScan {
  /** One class of each other package, and every class of the user's packages. */
  static final char CLASS = 'C';

  static final char SERVICE = 'S';
  static final char RESOURCE = 'R';

  /** The library looks for resources, perhaps under names that it computes. */
  static final char ANY_RESOURCE = 'A';

  private static final int CLASS_TAG = 7;
  private static final int STRING_TAG = 8;
  private static final int NAME_AND_TYPE_TAG = 12;
  private static final Pattern CLASS_NAME = Pattern.compile("([a-z]\\w*+\\.){2,9}[A-Z][\\w$]*");
  private static final Pattern FILE_NAME =
      Pattern.compile("\\w[\\w/.-]*\\.(properties|conf|json|xml|txt|csv|tsv|ya?ml|dat|bin|ini)");

  private final Set<String> needs = new TreeSet<>();
  private final Set<String> classes = new TreeSet<>();

  private LibraryScan() {}

  static List<String> needs(Origin origin, String section, Ownership ownership) {
    LibraryScan scan = new LibraryScan();
    Set<String> own = new HashSet<>();
    for (String entry : origin.names()) {
      if (entry.endsWith(".class")
          && JarIndex.sectionOf(origin, entry, ownership).equals(section)
          && ownership.of(origin, entry) == Ownership.Owner.LIBRARY) {
        own.add(entry);
        scan.read(origin.read(entry));
      }
    }
    Set<String> packages = new HashSet<>();
    for (String name : scan.classes) {
      // A name from a string may not be a class, so it cannot stand for its package.
      boolean fromString = name.indexOf('.') >= 0;
      String entry = name.replace('.', '/') + ".class";
      if (!own.contains(entry)
          && (fromString
              || ownership.inUserPackage(entry)
              || packages.add(entry.substring(0, entry.lastIndexOf('/') + 1)))
          && ClassLoader.getPlatformClassLoader().getResource(entry) == null) {
        scan.needs.add(CLASS + entry);
      }
    }
    return new ArrayList<>(scan.needs);
  }

  private void read(byte @Nullable [] bytes) {
    ClassReader reader = bytes == null ? null : ClassParser.open(bytes);
    if (reader == null) {
      return;
    }
    char[] buffer = new char[reader.getMaxStringLength()];
    Set<String> named = new HashSet<>();
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      int tag = offset == 0 ? 0 : reader.readByte(offset - 1);
      if (tag == CLASS_TAG) {
        named.add(reader.readUTF8(offset, buffer));
      } else if (tag == STRING_TAG) {
        text(reader.readUTF8(offset, buffer));
      } else if (tag == NAME_AND_TYPE_TAG
          && Lookups.findsResource(reader.readUTF8(offset, buffer))) {
        needs.add(String.valueOf(ANY_RESOURCE));
      }
    }
    boolean loadsServices = named.contains("java/util/ServiceLoader");
    for (String name : named) {
      if (!name.startsWith("[") && !name.startsWith("java/")) {
        classes.add(name);
        if (loadsServices) {
          needs.add(SERVICE + name.replace('/', '.'));
        }
      }
    }
  }

  private void text(String text) {
    if (text.length() > 200 || text.indexOf('.') < 0) {
      return;
    }
    String relative = text.startsWith("/") ? text.substring(1) : text;
    if (CLASS_NAME.matcher(text).matches()) {
      classes.add(text);
    } else if (FILE_NAME.matcher(relative).matches() && !JarIndex.describesTheBuild(relative)) {
      needs.add(RESOURCE + relative);
    }
  }
}
