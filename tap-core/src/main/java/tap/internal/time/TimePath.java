package tap.internal.time;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;

/**
 * A path with date patterns in braces, such as {@code logs/{yyyy-MM-dd}/{HH}}. Braces are also glob
 * syntax: they hold a date only if they have no comma and their unquoted letters are those of one.
 */
public final class TimePath {
  private static final String DATE_LETTERS = "yYuMmdDHhT";
  private static final List<String> FIELDS =
      List.of("yyyy", "uuuu", "yy", "MM", "dd", "HH", "M", "d", "H");

  private final String path;

  /** Plain text at even indexes, date patterns at odd ones. */
  private final List<String> pieces;

  private TimePath(String path, List<String> pieces) {
    this.path = path;
    this.pieces = pieces;
  }

  /** The time path that a text is, or null if it has no date pattern. */
  public static @Nullable TimePath of(@Nullable String path) {
    if (path == null) {
      return null;
    }
    List<String> pieces = new ArrayList<>();
    int done = 0;
    for (int close = path.indexOf('}'); close >= 0; close = path.indexOf('}', close + 1)) {
      int open = path.lastIndexOf('{', close);
      if (open >= done && isDatePattern(path.substring(open + 1, close))) {
        pieces.add(path.substring(done, open));
        pieces.add(path.substring(open + 1, close));
        done = close + 1;
      }
    }
    pieces.add(path.substring(done));
    return pieces.size() == 1 ? null : new TimePath(path, pieces);
  }

  private static boolean isDatePattern(String text) {
    List<String> fields = fields(text);
    for (String field : fields) {
      if (DATE_LETTERS.indexOf(field.charAt(0)) < 0) {
        return false;
      }
    }
    return !fields.isEmpty() && text.indexOf(',') < 0;
  }

  /**
   * A pattern's fields, which are runs of one letter, and its other characters, each after a quote.
   */
  private static List<String> tokens(String pattern) {
    List<String> tokens = new ArrayList<>();
    boolean quoted = false;
    for (int start = 0, end; start < pattern.length(); start = end) {
      char c = pattern.charAt(start);
      end = start + 1;
      if (c == '\'') {
        quoted = !quoted;
      } else if (quoted || !Character.isLetter(c)) {
        tokens.add("'" + c);
      } else {
        while (end < pattern.length() && pattern.charAt(end) == c) {
          end++;
        }
        tokens.add(pattern.substring(start, end));
      }
    }
    return tokens;
  }

  private static List<String> fields(String pattern) {
    List<String> fields = new ArrayList<>();
    for (String token : tokens(pattern)) {
      if (!token.startsWith("'")) {
        fields.add(token);
      }
    }
    return fields;
  }

  private List<String> fields() {
    List<String> fields = new ArrayList<>();
    for (int i = 1; i < pieces.size(); i += 2) {
      fields.addAll(fields(pieces.get(i)));
    }
    return fields;
  }

  private boolean has(char letter) {
    for (String field : fields()) {
      if (field.charAt(0) == letter) {
        return true;
      }
    }
    return false;
  }

  /** Hours if the path names the hour, else days. */
  public ChronoUnit unit() {
    return has('H') ? ChronoUnit.HOURS : ChronoUnit.DAYS;
  }

  /** Whether no two periods of a unit have the same path. */
  public boolean tellsApart(ChronoUnit unit) {
    return has('d') && (unit == ChronoUnit.DAYS || has('H'));
  }

  /** The path up to the first name that holds a date, with that name's plain beginning. */
  public String undatedPrefix() {
    return pieces.get(0);
  }

  /** What messages call a unit: {@code hour}, {@code day}, {@code week} or {@code month}. */
  public static String word(ChronoUnit unit) {
    return unit.name().substring(0, unit.name().length() - 1).toLowerCase(Locale.ROOT);
  }

  /**
   * The paths that cover the periods from {@code first} to {@code last}, in order, each once.
   *
   * @throws IllegalArgumentException if the pattern is a mistake
   */
  public List<String> paths(TimePeriod first, TimePeriod last) {
    check();
    Set<String> paths = new LinkedHashSet<>();
    for (TimePeriod each = TimePeriod.containing(first.start().toInstant(), unit(), first.zone());
        each.start().isBefore(last.end());
        each = each.plus(1)) {
      paths.add(fill(each.start().toLocalDateTime()));
    }
    return List.copyOf(paths);
  }

  /** A glob that matches the path of any period. */
  public String asGlob() {
    StringBuilder glob = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      glob.append(i % 2 == 0 ? pieces.get(i) : pieces.get(i).replaceAll("[^/]+", "?*"));
    }
    return glob.toString();
  }

  private void check() {
    for (String field : fields()) {
      if (!FIELDS.contains(field)) {
        throw new IllegalArgumentException(
            "a date pattern cannot hold "
                + field
                + ". Use yyyy for the year, MM for the month, dd for the day and HH for the hour,"
                + " and put other letters in quotes, as in {yyyy-MM-dd'T'HH}");
      }
    }
    if (!(has('y') || has('u')) || (has('d') && !has('M')) || (has('H') && !has('d'))) {
      throw new IllegalArgumentException(
          "the date is incomplete, so different periods would share a path. Name everything from"
              + " the year down, as in {yyyy-MM-dd}");
    }
    for (int i = 1; i < pieces.size(); i += 2) {
      for (String field : List.of("M", "d", "H")) {
        if (fields(pieces.get(i)).contains(field) && touchesAnother(field, pieces.get(i))) {
          throw new IllegalArgumentException(
              field + " has no fixed width, so dates would run together. Use " + field + field);
        }
      }
    }
  }

  private static boolean touchesAnother(String field, String pattern) {
    int at = pattern.indexOf(field);
    return (at > 0 && Character.isLetter(pattern.charAt(at - 1)))
        || (at + 1 < pattern.length() && Character.isLetter(pattern.charAt(at + 1)));
  }

  /** By hand, since loading a {@code DateTimeFormatter} is a tenth of an up-to-date run. */
  private String fill(LocalDateTime time) {
    StringBuilder filled = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      for (String token : i % 2 == 0 ? List.of("'" + pieces.get(i)) : tokens(pieces.get(i))) {
        filled.append(token.startsWith("'") ? token.substring(1) : digits(token, time));
      }
    }
    return filled.toString();
  }

  private static String digits(String field, LocalDateTime time) {
    int value =
        switch (field.charAt(0)) {
          case 'M' -> time.getMonthValue();
          case 'd' -> time.getDayOfMonth();
          case 'H' -> time.getHour();
          default -> field.length() == 2 ? time.getYear() % 100 : time.getYear();
        };
    String digits = Integer.toString(value);
    return "0".repeat(Math.max(0, field.length() - digits.length())) + digits;
  }

  @Override
  public String toString() {
    return path;
  }
}
