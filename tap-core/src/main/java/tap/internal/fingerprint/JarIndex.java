package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tap.internal.fingerprint.Ownership.Owner;

/**
 * The digests of an origin's entries, by section. An ordinary jar is one section. A fat jar has one
 * for Tap and one for each of the other package trees, such as {@code org/apache/avro}.
 */
final class JarIndex {
  static final String WHOLE = "*";
  static final String TAP = "*tap";
  private static final String RESOURCES = "*resources";
  private static final String USER_CLASS = "*user";
  private static final String VERSIONS = "META-INF/versions/";

  private final Map<String, String> digests = new HashMap<>();
  private final List<String> userClasses = new ArrayList<>();

  /** Takes the list that {@link #build} made: pairs of a section and its digest. */
  JarIndex(List<String> pairs) {
    for (int i = 0; i < pairs.size(); i += 2) {
      if (pairs.get(i).equals(USER_CLASS)) {
        userClasses.add(pairs.get(i + 1));
      } else {
        digests.put(pairs.get(i), pairs.get(i + 1));
      }
    }
  }

  String digest(String section) {
    return digests.getOrDefault(section, "");
  }

  /** The digest of everything that is not a class; empty if there is no such entry. */
  String resources() {
    return digest(RESOURCES);
  }

  List<String> userClasses() {
    return userClasses;
  }

  static List<String> build(Origin origin, Ownership ownership) {
    List<String> pairs = new ArrayList<>();
    Map<String, Long> sections = new HashMap<>();
    Predicate<String> isUsers = name -> ownership.of(origin, name) == Owner.USER;
    for (Origin.Entry entry : origin.entries(isUsers)) {
      String name = entry.name();
      // A class file holds its own name.
      long weight = entry.weight();
      if (!name.endsWith(".class")) {
        if (describesTheBuild(name)) {
          continue;
        }
        weight = new Hash().add(weight).add(name).shortForm();
        sections.put(RESOURCES, sections.getOrDefault(RESOURCES, 0L) + weight);
      }
      if (!isUsers.test(name)) {
        String section = sectionOf(origin, name, ownership);
        sections.put(section, sections.getOrDefault(section, 0L) + weight);
      } else if (name.endsWith(".class")) {
        pairs.add(USER_CLASS);
        pairs.add(name);
      }
    }
    for (Map.Entry<String, Long> section : sections.entrySet()) {
      pairs.add(section.getKey());
      pairs.add(Long.toHexString(section.getValue()));
    }
    return pairs;
  }

  static String sectionOf(Origin origin, String entry, Ownership ownership) {
    if (entry.startsWith("tap/") && ownership.of(origin, entry) == Owner.TAP) {
      return TAP;
    }
    if (!ownership.isFat(origin)) {
      return WHOLE;
    }
    int start = entry.startsWith(VERSIONS) ? entry.indexOf('/', VERSIONS.length()) + 1 : 0;
    int end = start;
    for (int depth = 0; depth < 3; depth++) {
      end = Math.max(end, entry.indexOf('/', end + 1));
    }
    return entry.substring(start, end);
  }

  /** Entries that differ between two builds of the same code. */
  static boolean describesTheBuild(String name) {
    if (!name.startsWith("META-INF/")) {
      return name.endsWith(".java") || name.equals("git.properties");
    }
    return name.startsWith("META-INF/maven/")
        || name.endsWith("/MANIFEST.MF")
        || name.endsWith("/INDEX.LIST")
        || name.endsWith("/build-info.properties")
        || name.endsWith(".SF")
        || name.endsWith(".RSA")
        || name.endsWith(".DSA")
        || name.endsWith(".EC");
  }
}
