package tap.internal.files;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Shell patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a]} and {@code {a,b}}. */
public final class Glob {
  private Glob() {}

  /** Whether a text has any of the special characters. */
  public static boolean isPattern(String text) {
    for (int i = 0; i < text.length(); i++) {
      if ("*?[{".indexOf(text.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** The patterns without braces that one with braces stands for. */
  static List<String> alternatives(String glob) {
    int close = glob.indexOf('}');
    int open = glob.lastIndexOf('{', close);
    if (open < 0) {
      return List.of(glob);
    }
    List<String> all = new ArrayList<>();
    for (String choice : glob.substring(open + 1, close).split(",", -1)) {
      all.addAll(alternatives(glob.substring(0, open) + choice + glob.substring(close + 1)));
    }
    return all;
  }

  /** Whether a name is the given text, or matches it as a pattern. */
  public static boolean matchesName(String pattern, String name) {
    if (pattern.equals(name) || !isPattern(pattern)) {
      return pattern.equals(name);
    }
    for (String alternative : alternatives(pattern)) {
      try {
        if (compile(alternative).matcher(name).matches()) {
          return true;
        }
      } catch (PatternSyntaxException notAGlob) {
        // It names itself only. Listing it says what is wrong.
      }
    }
    return false;
  }

  /** Whether a glob matches a path, or a folder above it. {@code **} stands for any folders. */
  public static boolean covers(String glob, String path) {
    for (String alternative : alternatives(glob)) {
      if (covers(segments(alternative), segments(path))) {
        return true;
      }
    }
    return false;
  }

  private static boolean covers(List<String> patterns, List<String> names) {
    if (patterns.isEmpty() || names.isEmpty()) {
      return patterns.isEmpty();
    }
    List<String> laterPatterns = patterns.subList(1, patterns.size());
    List<String> laterNames = names.subList(1, names.size());
    return patterns.get(0).equals("**")
        ? covers(laterPatterns, names) || covers(patterns, laterNames)
        : matchesName(patterns.get(0), names.get(0)) && covers(laterPatterns, laterNames);
  }

  static List<String> segments(String path) {
    List<String> segments = new ArrayList<>();
    for (String segment : path.split("/", -1)) {
      if (!segment.isEmpty()) {
        segments.add(segment);
      }
    }
    return segments;
  }

  /** The pattern for one name, which has no braces left. */
  static Pattern compile(String segment) {
    StringBuilder regex = new StringBuilder();
    int i = 0;
    while (i < segment.length()) {
      int c = segment.codePointAt(i);
      int close = c == '[' ? segment.indexOf(']', i + 2) : -1;
      if (close > 0) {
        regex.append(characterClass(segment.substring(i + 1, close)));
        i = close + 1;
      } else {
        regex.append(c == '*' ? ".*" : c == '?' ? "." : literal(c));
        i += Character.charCount(c);
      }
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  private static String characterClass(String members) {
    boolean negated = members.length() > 1 && "!^".indexOf(members.charAt(0)) >= 0;
    StringBuilder regex = new StringBuilder(negated ? "[^" : "[");
    members
        .codePoints()
        .skip(negated ? 1 : 0)
        .forEach(c -> regex.append(c == '-' ? "-" : literal(c)));
    return regex.append(']').toString();
  }

  private static String literal(int c) {
    return "\\x{" + Integer.toHexString(c) + "}";
  }
}
