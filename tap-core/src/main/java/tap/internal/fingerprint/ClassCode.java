package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A user's class as its file describes it. Members are sorted, so moving one changes nothing. */
final class ClassCode {
  final Class<?> type;

  /** Supertypes and annotations, as constants. */
  final List<Object> header = new ArrayList<>();

  /** Each instance field's modifiers, type and annotations, as constants. */
  final Map<String, List<Object>> fields = new TreeMap<>();

  /** By name and descriptor. */
  final Map<String, MethodCode> methods = new TreeMap<>();

  /** The static initialiser, once {@link Initialiser} has cut it into statements. */
  @Nullable Initialiser initialiser;

  ClassCode(Class<?> type) {
    this.type = type;
  }

  /** Whether the compiler numbered this class: it is anonymous or local, or inside one that is. */
  static boolean isNumbered(String name) {
    return numberAt(name) >= 0;
  }

  /** A class's name for people: no package, and cut before any number. */
  static String label(String name) {
    int number = numberAt(name);
    int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('/')) + 1;
    return name.substring(start, number < start ? name.length() : number).replace('$', '.');
  }

  String label() {
    return label(type.getName());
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
