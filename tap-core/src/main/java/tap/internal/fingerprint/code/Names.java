package tap.internal.fingerprint.code;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Names of classes as people read them, and tables of names. */
public final class Names {
  private Names() {}

  /** A set of names, written as one string to keep long tables short. */
  public static Set<String> of(String separatedBySpaces) {
    return new HashSet<>(Arrays.asList(separatedBySpaces.split(" ", 0)));
  }

  /** Whether a name starts with one of several prefixes. */
  public static boolean startsWithAny(String name, Set<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the compiler numbered a class: it is anonymous or local, or inside one that is. */
  public static boolean isNumbered(String name) {
    return numberAt(name) >= 0;
  }

  /** A class's name for people: no package, and cut before any number. */
  public static String label(String name) {
    int number = numberAt(name);
    int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('/')) + 1;
    return name.substring(start, number < start ? name.length() : number).replace('$', '.');
  }

  /** The package that stands for the library of a class, such as {@code com.typesafe.config}. */
  public static String libraryOf(Class<?> type) {
    String name = type.getPackageName();
    boolean host = name.startsWith("org.apache.commons.") || name.contains(".github.");
    return firstSegments(name, host ? 4 : 3);
  }

  static String firstSegments(String name, int count) {
    int end = -1;
    for (int i = 0; i < count && end < name.length(); i++) {
      int dot = name.indexOf('.', end + 1);
      end = dot < 0 ? name.length() : dot;
    }
    return name.substring(0, end);
  }

  /** The name of a class's file in a jar. */
  public static String entryOf(String className) {
    return className.replace('.', '/').concat(".class");
  }

  private static int numberAt(String name) {
    for (int i = name.indexOf('$'); i >= 0; i = name.indexOf('$', i + 1)) {
      if (i + 1 < name.length() && Character.isDigit(name.charAt(i + 1))) {
        return i;
      }
    }
    return -1;
  }
}
